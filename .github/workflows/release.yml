# Pushing the tag vVERSION publishes that release, with an archive for each system and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  release:
    needs: checks
    if: github.repository == 'passport/passport'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write # the release
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          cache: false
      - name: Check that the tag is the source's version
        run: |
          built=$(CGO_ENABLED=0 go run ./cmd/passport version)
          if [ "$built" != "passport ${GITHUB_REF_NAME#v}" ]; then
            echo "::error file=internal/base/version/version.go::The tag is $GITHUB_REF_NAME, and this source builds $built."
            exit 1
          fi
      - name: Build the archives
        run: sh scripts/dist.sh "$RUNNER_TEMP/dist"
      - name: Publish them
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$RUNNER_TEMP/dist"
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --verify-tag --title "passport ${GITHUB_REF_NAME#v}" \
            --notes "The [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md) says what changed. Check an archive with \`sha256sum --check --ignore-missing SHA256SUMS\`."
