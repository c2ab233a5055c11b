# This workflow has been checked with actionlint, and has not yet run.
name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes swi-prolog-nox bubblewrap apparmor-profiles
          sudo apparmor_parser --replace /usr/share/apparmor/extra-profiles/bwrap-userns-restrict
      - if: runner.os == 'macOS'
        run: brew install swi-prolog
      - if: runner.os == 'Windows'
        run: choco install swi-prolog --yes
      - run: python -m pip install --editable ".[dev]"
      - run: python -m playwright install --with-deps chromium
      - run: python -m wumpus doctor
      - run: python -m pytest --numprocesses=auto
