name: test

on:
  push:
    branches: [main]
  pull_request:

env:
  # No job builds the crate a second time.
  CARGO_INCREMENTAL: 0

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # The oldest supported system, with nothing installed: this also tests the script's set-up.
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: debian-12-${{ hashFiles('Cargo.lock') }}
      - run: scripts/test --thorough

  # These machines have no Vulkan device, so the program is built and started, but draws nothing.
  # Both have a C++ compiler for meshoptimizer. They lack shaderc: build.rs runs its program, glslc,
  # and the `compiler` feature links its library.
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the oldest Rust that the crate supports
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --no-self-update
          rustup default "$version"
      - name: Install shaderc from Homebrew
        if: runner.os == 'macOS'
        run: |
          brew install shaderc
          echo "SHADERC_LIB_DIR=$(brew --prefix shaderc)/lib" >>"$GITHUB_ENV"
      - name: Install the Vulkan SDK, which has shaderc
        if: runner.os == 'Windows'
        uses: jakoch/install-vulkan-sdk-action@v1
      - name: Find shaderc in the SDK
        if: runner.os == 'Windows'
        run: |
          echo "$VULKAN_SDK/Bin" >>"$GITHUB_PATH"
          echo "SHADERC_LIB_DIR=$VULKAN_SDK/Lib" >>"$GITHUB_ENV"
      - run: cargo build --locked --all-targets
      - run: cargo run --locked -- info examples/village.toml
