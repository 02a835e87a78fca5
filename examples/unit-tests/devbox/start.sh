#!/bin/sh
set -eu

# shellcheck disable=SC2086 # One word for each package.
sudo apt-get install --yes $PACKAGES
