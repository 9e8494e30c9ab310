name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            chrome: /usr/bin/google-chrome
          - os: macos-latest
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: deno install --frozen
      - run: deno task check
      - run: deno task test
      # The runners come with bash, dash and pwsh.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux rpm cpio bubblewrap git-crypt
      - if: runner.os == 'macOS'
        run: brew install tmux git-crypt
      # bubblewrap and the full-disk test need user namespaces, which Ubuntu restricts.
      - if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # On macOS, this is what runs Seatbelt.
      - run: deno task test:real
        env:
          CHROMIUM: ${{ matrix.chrome }}
          NEW_GIT: git
          OLD_GIT: git
      # That skips the podman test, which needs Linux, and root to map its ids. macOS never runs it.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y podman crun busybox-static
          sudo env "PATH=$PATH" "VINCENT_TEST_EXE=$PWD/dist/vincent" \
            deno test -A --no-check tests/real/containers_test.ts
      - if: runner.os == 'Linux'
        run: deno task chaos --kills 40 --seed 1 --executable dist/vincent

  # Most scenarios' steps are sh, so Windows has scenarios of its own.
  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - run: deno task check
      - run: deno task test:pure
      # It builds the executable.
      - run: deno task test:windows
      - run: deno task smoke dist/vincent.exe

  actionlint:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: lint
          create-args: -c conda-forge actionlint
      - run: actionlint
        shell: bash -el {0}
