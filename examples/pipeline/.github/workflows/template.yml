# Needs the variable CODER_URL, the secret CODER_SESSION_TOKEN, and cdktf-coder in package-lock.json.
#
# Text that people write, such as a commit message or a template's files, reaches a command only through `env`
# or a file. An expression inside `run` would paste it into the script.
name: Template

on:
  pull_request:
    paths: [templates/**, modules/**]
  push:
    branches: [main]
    paths: [templates/**, modules/**]

permissions:
  contents: read

# Runs wait for each other, so that an older commit does not finish last.
concurrency: template-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  # This compares with the base branch and not with Coder, so it needs no token and works for forks.
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci --ignore-scripts
      - name: Compare
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          mkdir -p "$RUNNER_TEMP/base/templates"
          npx cdktf-coder review templates --base "$RUNNER_TEMP/base/templates" --markdown --annotate |
            tee "$RUNNER_TEMP/comment.md" >> "$GITHUB_STEP_SUMMARY"
      # A fork's token may not comment. Its comparison is in the job's summary.
      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          comments="repos/$GITHUB_REPOSITORY/issues"
          own='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- cdktf-coder review -->"))) | .id'
          id=$(gh api --paginate "$comments/$PULL_REQUEST/comments" --jq "$own" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$comments/comments/$id" --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh api --silent --method POST "$comments/$PULL_REQUEST/comments" --field "body=@$RUNNER_TEMP/comment.md"
          fi

  release:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci --ignore-scripts
      # For each template that changed: build a version, check its impact, test it, and only then activate it.
      # Its own .cdktf-coder.yaml says what is accepted, and how to test. Without --test, it also says whether to.
      - name: Publish
        env:
          CODER_URL: ${{ vars.CODER_URL }}
          CODER_SESSION_TOKEN: ${{ secrets.CODER_SESSION_TOKEN }}
          MESSAGE: ${{ github.event.head_commit.message }}
        run: |
          npx cdktf-coder push --all templates --name "${GITHUB_SHA:0:12}" --message="$MESSAGE" --silence name-unused \
            --test --junit "$RUNNER_TEMP/tests.xml"
