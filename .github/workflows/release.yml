# A tag such as v0.1.0 makes a draft release. A run by hand only leaves its files as artifacts.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the glibc that it was built on, so it is built in Ubuntu 22.04's, 2.35.
          - { os: ubuntu-24.04, container: "buildpack-deps:jammy", library: libtidehost_c.so }
          # With the C runtime linked in, a host needs no Visual C++ Redistributable.
          - { os: windows-2022, library: tidehost_c.dll, flags: -C target-feature=+crt-static }
          - { os: macos-15, library: libtidehost_c.dylib }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      LIBRARY: ${{ matrix.library }}
    steps:
      # Checking out with CRLF would change the embedded files and the fixtures.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The runner's own Python and Rust are not in the container, whose user is another too.
      - name: Prepare the container
        if: matrix.container
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends python-is-python3
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/setup-python@v5
        if: ${{ !matrix.container }}
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Make the archive, and run it as a user would
        run: |
          archive=$(python scripts/archive.py dist | tr -d '\r')
          python scripts/check_install.py "$archive"
          if [ "$GITHUB_REF_TYPE" = tag ]; then
            [ "v$(target/release/tidehost --version | cut -d' ' -f2)" = "$GITHUB_REF_NAME" ]
          fi
      - name: Check that the simulation gives the same results here
        run: target/release/tidehost scenario tests/scenarios

      - name: Build the C library
        run: |
          cargo build --release --locked --package tidehost-c
          mkdir library
          cp "target/release/$LIBRARY" client/c/include/*.h library
      - name: Check that glibc 2.35 is enough
        if: runner.os == 'Linux'
        run: |
          needed=$(objdump -T target/release/tidehost "library/$LIBRARY" | grep -o 'GLIBC_[0-9.]*')
          [ "$(printf '%s\n' "$needed" GLIBC_2.35 | sort -V | tail -n 1)" = GLIBC_2.35 ]
      - name: Add the import library
        if: runner.os == 'Windows'
        run: cp "target/release/$LIBRARY.lib" library
      - name: Make the library universal
        if: runner.os == 'macOS'
        run: |
          rustup target add x86_64-apple-darwin
          cargo build --release --locked --package tidehost-c --target x86_64-apple-darwin
          lipo -create -output "library/$LIBRARY" target/{,x86_64-apple-darwin/}"release/$LIBRARY"
          install_name_tool -id "@rpath/$LIBRARY" "library/$LIBRARY"
          codesign --force --sign - "library/$LIBRARY"

      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ runner.os }}
          path: dist
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: tidehost-c-${{ runner.os }}
          path: library
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: built
      - name: Pack the C libraries and the Unity package
        run: |
          mkdir dist
          cp built/archive-*/* dist
          (cd built && for folder in tidehost-c-*; do zip -r "../dist/$folder.zip" "$folder"; done)
          # Unity takes a tarball whose one folder is named `package`.
          scripts/unity-package.sh package built/tidehost-c-Linux/*.so \
            built/tidehost-c-Windows/*.dll built/tidehost-c-macOS/*.dylib
          tar -czf dist/tidehost-unity.tgz package
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
