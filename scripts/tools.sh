#!/usr/bin/env bash
# Makes the named tools available: from PATH when a suitable one is there, otherwise installed
# under .tools/. Whatever it installs is linked into .tools/bin, which the Makefile puts on PATH.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
mkdir -p "$tools/bin"
export PATH=$tools/bin:$PATH CHECKPOINT_DISABLE=1

has() { command -v "$1" >/dev/null; }

missing() {
  echo "error: $1 is missing. $2" >&2
  exit 1
}

# conda NAME HOW_TO_GET_IT PACKAGE...
conda() {
  local name=$1 help=$2
  shift 2
  [ ! -f "$tools/$name/conda-meta/history" ] || return 0
  has micromamba || missing "$name" "$help Or install micromamba, and this fetches it from conda-forge."
  echo "Installing $name into .tools/" >&2
  micromamba create --yes --quiet --prefix "$tools/$name" --override-channels --channel conda-forge "$@" >&2
}

# debian NAME HOW_TO_GET_IT PACKAGE...: adds to what one call of apt-get installs at the end.
debs=()
debian() {
  if ! has apt-get || [ "$(id -u)" != 0 ]; then missing "$1" "$2"; fi
  shift 2
  debs+=("$@")
}

# link NAME PROGRAM...
link() {
  local name=$1 program
  shift
  for program; do ln -sf "../$name/bin/$program" "$tools/bin/$program"; done
}

# at_least VERSION COMMAND...: whether the first version number that COMMAND prints is new enough.
at_least() {
  local least=$1 found
  shift
  found=$("$@" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)*' | sed -n 1p) || return 1
  [ "$(printf '%s\n%s\n' "$least" "$found" | sort -V | sed -n 1p)" = "$least" ]
}

# npm_ci FOLDER
npm_ci() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
    npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel error >&2
}

conda_rust() {
  conda rust "$1" rust=1.96 rust-std-wasm32-unknown-unknown=1.96
  link rust cargo rustc rustdoc rustfmt cargo-fmt cargo-clippy clippy-driver
}

ensure() {
  case $1 in
    packages)
      at_least 20.18.1 node --version || missing "Node 20.18.1 or later" "See https://nodejs.org."
      npm_ci "$root"
      ;;
    cdk-clis) npm_ci "$root/scripts/cdk-clis" ;;
    node22)
      # The one release line that both CDK command lines run on. It is linked under its own name, so
      # that the package itself is still tested on the Node that is on PATH.
      if has node22; then return; fi
      if at_least 22.19 node --version && ! at_least 23 node --version; then
        ln -sf "$(command -v node)" "$tools/bin/node22"
      else
        conda node "Put Node 22.19 or a later 22.x on PATH." 'nodejs>=22.19,<23'
        ln -sf ../node/bin/node "$tools/bin/node22"
      fi
      ;;
    cdktf-node) if at_least 23 node --version; then ensure node22; fi ;;
    terraform)
      if at_least 1.11 terraform version; then return; fi
      conda terraform "See https://developer.hashicorp.com/terraform/install (1.11 or later)." 'terraform>=1.11'
      link terraform terraform
      ;;
    tofu)
      if at_least 1.11 tofu version; then return; fi
      conda tofu "See https://opentofu.org/docs/intro/install (1.11 or later)." 'opentofu>=1.11'
      link tofu tofu
      ;;
    old-terraform) conda old-terraform "Terraform 1.9 shows how releases before 1.11 are treated." terraform=1.9 ;;
    providers)
      # A mirror from before the list grew is made again.
      [ -d "$tools/providers/plugins/registry.terraform.io/hashicorp/time" ] || rm -rf "$tools/providers"
      conda providers "The tests need a mirror of hashicorp/archive, null, random and time." \
        terraform-provider-{archive,null,random,time}
      ;;
    cloud-providers)
      conda cloud-providers "The catalogue is compared with the aws, docker and kubernetes providers." \
        terraform-provider-{aws,docker,kubernetes}
      ;;
    bsdtar)
      if has bsdtar; then return; fi
      conda bsdtar "Install libarchive." libarchive
      link bsdtar bsdtar
      ;;
    actionlint | shellcheck)
      if has "$1"; then return; fi
      conda "$1" "Install it with your package manager." "$1"
      link "$1" "$1"
      ;;
    chromium)
      if [ -n "${CHROMIUM:-}" ] || has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome; then
        return
      fi
      debian Chromium "Install it with your package manager, or set CHROMIUM to its path." \
        chromium-headless-shell fonts-liberation
      ;;
    firefox) has firefox-esr || has firefox || debian Firefox "Install it with your package manager." firefox-esr ;;
    mingw) has x86_64-w64-mingw32-gcc || debian mingw-w64 "Install it with your package manager." gcc-mingw-w64-x86-64-win32 ;;
    wine)
      has wine || debian Wine "Install it with your package manager." wine wine64
      conda windows "The tests need Node for Windows." --platform win-64 nodejs=20
      ;;
    python)
      [ -x "$tools/python/bin/python" ] || python3 -m venv "$tools/python"
      "$tools/python/bin/pip" install --quiet --disable-pip-version-check --requirement "$root/examples/python/requirements.txt" >&2
      ;;
    rust)
      if at_least 1.95 cargo --version && cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1; then
        return
      fi
      conda_rust "See https://rustup.rs (1.95 or later, with clippy and rustfmt)."
      ;;
    wasm)
      ensure rust
      [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ] ||
        conda_rust "Run: rustup target add wasm32-unknown-unknown."
      if ! at_least 121 wasm-opt --version; then
        conda binaryen "Install binaryen 121 or later." 'binaryen>=121'
        link binaryen wasm-opt
      fi
      ;;
    *) missing "A recipe for $1" "See scripts/tools.sh for the names." ;;
  esac
}

for tool; do ensure "$tool"; done
if [ ${#debs[@]} != 0 ]; then
  echo "Installing ${debs[*]}" >&2
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${debs[@]}" >/dev/null
fi
