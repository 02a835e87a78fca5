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
      - run: make test
