name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:bookworm
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run

  first-run:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq gcc python3-dev xclip xvfb openbox libgl1 fonts-noto-cjk
      # As the README says, and with the Python that uv picks
      - run: uv tool install --compile-bytecode .
      - run: uv tool dir --bin >> "$GITHUB_PATH"
        shell: bash
      - run: holdcue demo --screenshot demo.png
      - if: ${{ !cancelled() && runner.os != 'Linux' }}
        run: holdcue doctor --live
        env:
          HOLDCUE_HOME: state
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: first-run-${{ matrix.os }}
          path: |
            demo.png
            state/logs/holdcue-doctor.txt

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv run --all-extras pytest --quiet
