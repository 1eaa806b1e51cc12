name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"
  # The minimum version, as in Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  library:
    name: Godot library, ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      matrix:
        include:
          # An old system, since the library needs the glibc that it was built with.
          - { os: ubuntu-22.04, file: libprowess_godot.so, targets: x86_64-unknown-linux-gnu }
          - { os: windows-2022, file: prowess_godot.dll, targets: x86_64-pc-windows-msvc }
          - { os: macos-15, file: libprowess_godot.dylib, targets: aarch64-apple-darwin x86_64-apple-darwin }
    env:
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: |
          for target in ${{ matrix.targets }}; do
            rustup target add "$target"
            cargo build --locked --release -p prowess-godot --target "$target"
          done
      - if: runner.os == 'macOS'
        run: lipo -create target/*/release/${{ matrix.file }} -output ${{ matrix.file }}
      - if: runner.os != 'macOS'
        run: cp target/*/release/${{ matrix.file }} .
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.os }}
          path: ${{ matrix.file }}

  addon:
    needs: library
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: libraries
          merge-multiple: true
      - run: godot/package libraries/*
      - uses: actions/upload-artifact@v4
        with:
          name: prowess-godot
          path: target/prowess-godot.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." target/prowess-godot.zip
        env:
          GH_TOKEN: ${{ github.token }}
