name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"
  # The minimum version, as in Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  check:
    name: ${{ matrix.script }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, .ci/determinism, .ci/install]
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # Ubuntu has no Godot 4, and no Debian mirror to take it from.
      - if: matrix.script == '.ci/run'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$RUNNER_TEMP"
          gh release download 4.6-stable --repo godotengine/godot --pattern 'Godot_v4.6-stable_linux.x86_64.zip'
          unzip Godot_v4.6-stable_linux.x86_64.zip
          echo "GODOT=$RUNNER_TEMP/Godot_v4.6-stable_linux.x86_64" >>"$GITHUB_ENV"
      - run: ${{ matrix.script }}
