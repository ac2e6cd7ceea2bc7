name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # The oldest supported system, with nothing installed: this also tests the script's set-up.
    container: debian:12
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: debian-12-${{ hashFiles('Cargo.lock') }}
      - run: scripts/test
