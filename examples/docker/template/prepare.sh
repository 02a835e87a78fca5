#!/bin/sh
set -eu

if [ -n "${REPOSITORY:-}" ] && [ ! -d "$HOME/project" ]; then
  git clone -- "$REPOSITORY" "$HOME/project"
fi
