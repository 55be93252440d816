#!/usr/bin/env bash
# Checks the format and lint of the Rust. With --fix, formats it first.
set -euo pipefail
cd "$(dirname "$0")/../../adapters/rust"

mode=(--check)
[ "${1:-}" != --fix ] || mode=()
cargo fmt -- "${mode[@]}" --config-path rustfmt.toml ../../tests/e2e/sdk_fakes/rust/fake.rs \
  rustcrypto/src/older/*.rs ../../examples/reproducers/rust/*.rs
export CARGO_TARGET_DIR=${XDG_CACHE_HOME:-$HOME/.cache}/pqtrial-lint/rust CARGO_PROFILE_DEV_DEBUG=false
cargo clippy --quiet --locked -- --deny warnings
