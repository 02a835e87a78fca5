name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The oldest release line that the package supports. The tests bring Node 22 for the CDK command lines.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache-dependency-path: "**/package-lock.json"
          cache: npm
      # make test fetches the tools that the runner lacks through it.
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32
      - run: make test

  # make test needs Linux. This pushes, and deploys with plain Terraform and with the constructs.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci --ignore-scripts
      - run: npm run build
      - run: npx vitest run --project e2e tests/package/portable.test.ts
