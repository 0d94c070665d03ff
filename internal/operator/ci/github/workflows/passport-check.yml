# Written by passport. "passport ci workflows" writes it anew.
# Checks a pull request that adds a subject or an outcome. It has no secret, contacts
# no subject, and runs no subject's command.
name: Check

on:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge, and the branch that it goes into
          persist-credentials: false
      - uses: ./.github/actions/passport
      - name: Check the subjects, the new outcomes and the site
        run: |
          echo "::stop-commands::$(openssl rand -hex 16)" # what follows quotes the pull request's files
          if ! git diff --quiet --diff-filter=DMT --no-renames HEAD^ HEAD -- receipts; then
            echo "This changes or removes files under receipts/. Only passport writes there."
            exit 1
          fi
          passport ci check
          git diff --name-only -z --diff-filter=d HEAD^ HEAD -- content/outcomes ':!*.md' ':!*/.*' | xargs -0 -r passport outcome check --
