#!/usr/bin/env bash
# Builds pkg/ from the Rust source (`build`), or fails when the two have drifted apart (`check`).
# Compilers do not give the same bytes everywhere, so the check compares recorded digests of the
# inputs and outputs instead of building again.
set -euo pipefail
cd "$(dirname "$0")/.."

digests() {
  find Cargo.toml Cargo.lock scripts/pkg.sh src pkg -type f \
    ! -name 'tests.rs' ! -path '*/tests/*' ! -name '.*' ! -name built-from.txt |
    LC_ALL=C sort | xargs shasum -a 256
}

if [ "$1" = check ]; then
  digests | diff pkg/built-from.txt - || {
    echo "error: pkg/ is stale. Run: make pkg" >&2
    exit 1
  }
  exit
fi

# Panic locations would otherwise carry the builder's home directory into the wasm.
RUSTFLAGS="-C target-feature=+simd128 --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates --remap-path-prefix=$PWD=. --remap-path-prefix=$(rustc --print sysroot)=rust" \
  cargo build --locked --release --target wasm32-unknown-unknown --lib
out=target/pkg
rm -rf "$out"
wasm-bindgen --target web --omit-default-module-path --out-dir "$out" --out-name core \
  target/wasm32-unknown-unknown/release/cdktf_coder_core.wasm
wasm-opt -O2 --strip-debug --strip-producers --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
  --enable-sign-ext --enable-reference-types --enable-multivalue --enable-mutable-globals \
  "$out/core_bg.wasm" -o "$out/core_bg.wasm"
mkdir -p pkg
cp "$out/core.js" "$out/core.d.ts" "$out/core_bg.wasm" pkg/
node --import tsx scripts/crate-notices.ts >pkg/notices.txt
digests >pkg/built-from.txt
