#!/usr/bin/env bash
# pkg/ is the wasm that users get, committed so that they need no Rust.
#
#   build    builds it from src/
#   check    fails when src/ or pkg/ has changed since, by their recorded digests
#   compile  builds src/ afresh, and leaves pkg/ alone
#   test     runs the tests on what `compile` made, unless that has the bytes of pkg/
#
# Compilers do not give the same bytes everywhere, so other bytes are no failure in themselves.
set -euo pipefail
cd "$(dirname "$0")/.."

digests() {
  find Cargo.toml Cargo.lock scripts/pkg.sh scripts/bindgen src pkg -type f \
    ! -name 'tests.rs' ! -path '*/tests/*' ! -name '.*' ! -name built-from.txt |
    LC_ALL=C sort | xargs shasum -a 256
}

out=target/pkg
built=("$out/core.js" "$out/core.d.ts" "$out/core_bg.wasm")

compile() {
  # Panic locations would otherwise carry the builder's home directory into the wasm.
  # Clippy sees the code with its tests, so this is the build that finds what only tests use.
  RUSTFLAGS="-C target-feature=+simd128 --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates --remap-path-prefix=$PWD=. --remap-path-prefix=$(rustc --print sysroot)=rust" \
    cargo build --locked --quiet --release --target wasm32-unknown-unknown
  # With --workspace the macros have the features that the core gives them, and so are not built again.
  cargo build --locked --quiet --profile bench --workspace --bin bindgen
  rm -rf "$out"
  target/release/bindgen target/wasm32-unknown-unknown/release/cdktf_coder_core.wasm "$out"
  # The copies of a generic function compress well if they stay alike and side by side. Inlining makes them
  # differ, and the gzipped module a sixth larger.
  wasm-opt -Oz --skip-pass=inlining-optimizing --reorder-functions-by-name --strip-debug --strip-producers \
    --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
    --enable-sign-ext --enable-reference-types --enable-multivalue --enable-mutable-globals \
    "$out/core_bg.wasm" -o "$out/core_bg.wasm"
}

case $1 in
  build)
    compile
    mkdir -p pkg
    cp "${built[@]}" pkg/
    node --import tsx scripts/crate-notices.ts >pkg/notices.txt
    digests >pkg/built-from.txt
    ;;
  check)
    digests | diff pkg/built-from.txt - || {
      echo "error: pkg/ is stale. Run: make pkg" >&2
      exit 1
    }
    ;;
  compile) compile ;;
  test)
    if diff -q --from-file pkg "${built[@]}"; then
      echo "src/ builds to exactly the bytes of pkg/."
      exit
    fi
    echo "src/ builds to other bytes than pkg/ holds, so the tests run on those too."
    # In a copy, so that an interrupted run cannot leave the wrong pkg/ behind.
    copy=$(mktemp -d)
    trap 'rm -rf "$copy"' EXIT
    git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C "$copy"
    ln -s "$PWD/node_modules" "$PWD/.tools" "$copy"
    ln -s "$PWD/scripts/cdk-clis/node_modules" "$copy/scripts/cdk-clis"
    cp "${built[@]}" "$copy/pkg/"
    cd "$copy"
    npm run --silent build -- provider cli core
    # Every test of what the core answers. The rest are about the CDKs, the protocol, the page and packaging.
    vitest run --project unit
    vitest run --project e2e tests/cli tests/contents tests/variables tests/pipeline/{push,moves,verdict} tests/lifecycle/{publishing,stored-state}
    ;;
esac
