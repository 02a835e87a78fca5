# Needs the variable CODER_URL, and the secret CODER_ROLLOUT_TOKEN of an owner or an organization admin.
#
# Each run moves the workspaces that can safely move now, so those that are running are taken by a later one.
# A template's own .cdktf-coder.yaml says how.
name: Rollout

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: rollout

jobs:
  rollout:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci --ignore-scripts
      - name: Roll out
        env:
          CODER_URL: ${{ vars.CODER_URL }}
          CODER_SESSION_TOKEN: ${{ secrets.CODER_ROLLOUT_TOKEN }}
        run: npx cdktf-coder rollout --all templates --rollout-timeout 45m
      - name: Report
        if: ${{ !cancelled() }}
        env:
          CODER_URL: ${{ vars.CODER_URL }}
          CODER_SESSION_TOKEN: ${{ secrets.CODER_ROLLOUT_TOKEN }}
        run: npx cdktf-coder status --fail-on workspace-stuck
