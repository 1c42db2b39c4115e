#!/usr/bin/env bash
# Builds Tidehost for Windows on Debian, and runs it under Wine.
#
#   scripts/lab/windows.sh                  builds, and makes every check
#   scripts/lab/windows.sh build            only builds; a build that was cut short goes on
#   scripts/lab/windows.sh check [NAME...]  only checks, with what was built
#   scripts/lab/windows.sh run ARGUMENT...  runs tidehost.exe
#   scripts/lab/windows.sh cargo COMMAND... runs Cargo for Windows, and its programs under Wine
#
# All that it makes is in target/windows. The checks are in windows_checks.py.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=x86_64-pc-windows-gnu
work=$PWD/target/windows
export WINDOWS_BUILD=$work/build/$target/debug PYTHONDONTWRITEBYTECODE=1 PATH=$PATH:/usr/sbin:/sbin
# The overrides keep Wine from offering to download .NET and a browser.
export WINEPREFIX=$work/wine WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES='mscoree,mshtml='
unset DISPLAY WAYLAND_DISPLAY

has_prebuilt_std() {
  [ -d "$(rustc --print target-libdir --target $target)" ]
}

install_tools() {
  .ci/need x86_64-w64-mingw32-g++ g++-mingw-w64-x86-64
  .ci/need wine wine wine64
  .ci/need ip iproute2
  .ci/need nft nftables
  .ci/need miniupnpd miniupnpd-nftables
  .ci/need openssl openssl
  mkdir -p "$work"
  # The linker looks here first, so Luau's C++ library is linked in and no DLL has to go with it.
  cp "$(x86_64-w64-mingw32-g++ -print-file-name=libstdc++.a)" "$work"
  has_prebuilt_std || [ -f "$work/rsend.o" ] || fetch_std_source
  [ -f "$work/wine-is-ready" ] || make_wine_prefix
}

# For a machine on which `rustup target add` cannot be used.
fetch_std_source() {
  micromamba create --quiet --yes --prefix "$work/rust-src" -c conda-forge \
    "rust-src=$(rustc --version | cut -d' ' -f2)"
  # Cargo does not build the two objects that start and end each program.
  for name in rsbegin rsend; do
    RUSTC_BOOTSTRAP=1 rustc --target $target --emit obj -o "$work/$name.o" \
      "$work/rust-src/lib/rustlib/src/rust/library/rtstartup/$name.rs"
  done
}

make_wine_prefix() {
  wine wineboot --init
  # This driver lets a program make windows with no screen.
  wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f >/dev/null
  wineserver --wait
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  # Rust takes its random numbers from this library, which Wine has from version 9.
  [ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -lbcrypt <<'SOURCE'
#include <windows.h>
#include <bcrypt.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return BCryptGenRandom(NULL, bytes, count, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}
SOURCE
  touch "$work/wine-is-ready"
}

# Nothing is optimized, since the build takes far longer than the checks.
windows_cargo() (
  options=(--target "$target" --config 'profile.dev.package."*".opt-level=0')
  export CARGO_TARGET_DIR=$work/build CARGO_BUILD_BUILD_DIR=$work/build CARGO_PROFILE_DEV_DEBUG=0
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
  # iroh's crates are also DLLs with no exports. MinGW would export every symbol, and fail at 65,536.
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L $work -C link-arg=-Wl,--exclude-all-symbols"
  if ! has_prebuilt_std; then
    options+=(-Zbuild-std)
    export RUSTC_BOOTSTRAP=1
    export __CARGO_TESTS_ONLY_SRC_ROOT=$work/rust-src/lib/rustlib/src/rust/library
  fi
  cargo "$1" "${options[@]}" "${@:2}"
)

build() {
  install_tools
  windows_cargo build --workspace --lib --bins --test cli --test console --test hosting
  x86_64-w64-mingw32-gcc -std=c11 -Wall -Wextra -Werror -I client/c/include scripts/lab/listen_host.c \
    "$WINDOWS_BUILD/tidehost_c.dll" -o "$WINDOWS_BUILD/listen_host.exe"
  cargo build --workspace --bin tidehost
  CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --debug --locked iroh-relay@1.4.1 \
    --features server --root target/relay
}

# Wine's server opens the sockets of all its programs, so one from outside the lab must be gone.
check() {
  wineserver --kill || true
  scripts/lab/homes.sh cone cone ip netns exec a python3 scripts/lab/windows_checks.py --verbose "$@"
}

case ${1:-all} in
  all)
    build
    check
    ;;
  build) build ;;
  check) check "${@:2}" ;;
  run) wine "$WINDOWS_BUILD/tidehost.exe" "${@:2}" ;;
  cargo)
    install_tools
    windows_cargo "${@:2}"
    ;;
  *) echo "usage: $0 [build | check [NAME...] | run ARGUMENT... | cargo COMMAND...]" >&2 && exit 2 ;;
esac
