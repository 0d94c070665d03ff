name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    # A fork that has become a registry no longer has the sample that the tests read.
    if: github.repository == 'passport/passport'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: golang:1.26-trixie
      options: --privileged # The tests make namespaces, for the sandbox and to stay on loopback.
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # Some tests audit the sample's history.
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - name: Run every check
        run: |
          git config --system safe.directory '*'
          .ci/run
