# Checks the game and runs its scenarios. Set the repository variable TIDEHOST_ARCHIVE to the
# address of the Tidehost release archive for Linux on x86-64, which also pins the version.
name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - name: Install Tidehost
        shell: bash
        env:
          ARCHIVE: ${{ vars.TIDEHOST_ARCHIVE }}
        run: |
          curl -fsSL "${ARCHIVE:?Set the repository variable TIDEHOST_ARCHIVE}" | tar -xz -C "$RUNNER_TEMP"
          dirname "$(find "$RUNNER_TEMP" -type f -name tidehost)" >> "$GITHUB_PATH"
      - run: tidehost check game.toml
      - run: tidehost scenario --config game.toml scenarios
      - run: tidehost scenario --config game.toml scenarios --rtt 140ms --jitter 20ms --loss 5% --seeds 10
