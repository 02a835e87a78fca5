#!/usr/bin/env bash
# launcher/launcher.exe is what Terraform starts on Windows, committed so that users need no compiler.
#
#   build   builds it from launcher.c. Other bytes need a new version in ts/installation/packages.ts
#   check   fails when either has changed since, by their recorded digests
#   test    builds it afresh, and fails if the recorded compiler gives other bytes
set -euo pipefail
cd "$(dirname "$0")/../launcher"

cc=x86_64-w64-mingw32-gcc

compile() {
  "$cc" -Os -s -Wall -Wextra -Werror -nostdlib -ffreestanding -fno-ident -fno-asynchronous-unwind-tables \
    -Wl,--entry=start,--no-insert-timestamp launcher.c -lkernel32 -o "$1"
}

compiler() {
  "$cc" --version | sed -n 1p
  "${cc%gcc}ld" --version | sed -n 1p
}

case $1 in
  build)
    compile launcher.exe
    chmod -x launcher.exe
    shasum -a 256 launcher.c launcher.exe >built-from.txt
    compiler >built-with.txt
    ;;
  check)
    shasum -a 256 launcher.c launcher.exe | diff built-from.txt - || {
      echo "error: launcher.exe is stale. Run: make launcher" >&2
      exit 1
    }
    ;;
  test)
    mkdir -p ../target
    compile ../target/launcher.exe
    if compiler | cmp -s built-with.txt -; then
      cmp launcher.exe ../target/launcher.exe
      echo "launcher.c builds to exactly the bytes of launcher.exe."
    else
      echo "launcher.c builds. This compiler is not the one of launcher/built-with.txt, so the bytes are not compared."
    fi
    ;;
esac
