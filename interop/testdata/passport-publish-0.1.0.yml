# Written by passport. "passport ci workflows" writes it anew.
# Jobs without the key observe. Then one job with it signs, publishes and deploys.
name: Publish

on:
  schedule:
    - cron: "7 0 * * *"
  push:
    branches: ["main"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: passport-publish
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    outputs:
      shards: ${{ steps.plan.outputs.shards }}
      commands: ${{ steps.plan.outputs.commands }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/passport
      - name: Divide the subjects among jobs
        id: plan
        run: passport ci plan --json | jq -r 'to_entries[] | "\(.key)=\(.value | tojson)"' >>"$GITHUB_OUTPUT"

  observe:
    name: observe ${{ matrix.job.target }}
    needs: plan
    if: needs.plan.outputs.shards != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.shards) }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/passport
      - name: Observe one shard
        env:
          SHARD: ${{ matrix.job.target }}
          VARIABLES: ${{ secrets.PASSPORT_ENV }}
        run: |
          sed -n 's/\r$//; s/^[A-Za-z0-9_]*=\(.\{8,\}\)/::add-mask::\1/p' <<<"$VARIABLES"
          echo "::stop-commands::$(openssl rand -hex 16)" # what follows quotes the subjects
          passport run --shard "$SHARD" --no-commands --env-file <(printenv VARIABLES) --out "$RUNNER_TEMP/evidence" || [ $? -eq 3 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.job.folder }}
          path: ${{ runner.temp }}/evidence/${{ matrix.job.folder }}
          overwrite: true
          retention-days: 1

  # A stdio subject is someone else's code, so each gets a machine of its own.
  command:
    name: run ${{ matrix.job.target }}
    needs: plan
    if: needs.plan.outputs.commands != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.commands) }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/passport
      - name: Observe one command
        env:
          SUBJECT: ${{ matrix.job.target }}
          VARIABLES: ${{ secrets.PASSPORT_COMMAND_ENV }}
        run: |
          sed -n 's/\r$//; s/^[A-Za-z0-9_]*=\(.\{8,\}\)/::add-mask::\1/p' <<<"$VARIABLES"
          echo "::stop-commands::$(openssl rand -hex 16)" # what follows quotes the subject
          passport run "$SUBJECT" --allow-exec --timeout 90s --env-file <(printenv VARIABLES) --out "$RUNNER_TEMP/evidence" || [ $? -eq 3 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.job.folder }}
          path: ${{ runner.temp }}/evidence/${{ matrix.job.folder }}
          overwrite: true
          retention-days: 1

  publish:
    needs: [plan, observe, command]
    if: ${{ !cancelled() }} # whichever of those failed
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: read # the evidence
      contents: write # the receipts
      pages: write
      id-token: write # which Pages asks of a deployment
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.url }}
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # as it is now, after any run that this one waited for
          fetch-depth: 0
          filter: blob:none
      - uses: ./.github/actions/passport
      - name: Collect the evidence
        env:
          GH_TOKEN: ${{ github.token }}
          PLANNED: ${{ needs.plan.outputs.shards }} ${{ needs.plan.outputs.commands }}
        run: |
          mkdir -p "$RUNNER_TEMP/evidence"
          for folder in $(jq -r '.[].folder' <<<"$PLANNED"); do
            gh run download "$GITHUB_RUN_ID" --repo "$GITHUB_REPOSITORY" --name "$folder" --dir "$RUNNER_TEMP/evidence/$folder" ||
              echo "::warning::$folder left no evidence"
          done
      - name: Sign and publish
        id: publish
        env:
          PASSPORT_SIGNING_KEY: ${{ secrets.PASSPORT_SIGNING_KEY }}
        run: |
          if [ -z "$PASSPORT_SIGNING_KEY" ]; then
            echo "::error::Add the secret PASSPORT_SIGNING_KEY to the environment github-pages."
            exit 1
          fi
          git config user.name passport
          git config user.email passport@localhost
          resume=$(openssl rand -hex 16)
          echo "::stop-commands::$resume" # what follows quotes the subjects
          passport run --from "$RUNNER_TEMP/evidence" || { status=$? doubt="Not every subject was observed."; }
          passport outcome submit || doubt="An outcome was refused."
          # GitHub turns off the schedule of a repository that is idle for 60 days.
          [ -n "$(git log -1 --since='30 days ago' --format=%H)" ] || git commit --quiet --allow-empty --message "Keep the schedule running"
          passport publish --out "$RUNNER_TEMP/site"
          echo "::$resume::"
          [ -z "${doubt-}" ] || echo "::warning::$doubt"
          [ "${status-}" != 2 ] || echo "faulty=true" >>"$GITHUB_OUTPUT"
          printf 'commit=%s\nurl=%s/\n' "$(git rev-parse HEAD)" "$(jq -r .base_url "$RUNNER_TEMP/site/index.json")" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-pages-artifact@v5
        id: upload
        with:
          name: site-${{ steps.publish.outputs.commit }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/site
          include-hidden-files: true # .well-known
      # actions/deploy-pages would name the commit that started this run, and Pages keeps
      # the old bytes if it has seen that one before.
      - name: Deploy the commit that was just pushed
        env:
          GH_TOKEN: ${{ github.token }}
          ARTIFACT: ${{ steps.upload.outputs.artifact_id }}
          COMMIT: ${{ steps.publish.outputs.commit }}
        run: |
          curl -fsS --retry 3 -H "Authorization: bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" |
            jq '{artifact_id: (env.ARTIFACT | tonumber), pages_build_version: env.COMMIT, oidc_token: .value}' |
            gh api "repos/$GITHUB_REPOSITORY/pages/deployments" --input - --silent
      - name: Confirm that the live site is the new one
        env:
          URL: ${{ steps.publish.outputs.url }}
        run: |
          is_live() { curl -fsSL --max-time 60 "$URL$1" | cmp -s - "$RUNNER_TEMP/site/$1"; }
          # A deployment may take ten minutes, and the cache in front of it ten more.
          until is_live log/checkpoint && is_live build.json && is_live .well-known/mostlyno-jwks.json; do
            if [ "$SECONDS" -ge "${PATIENCE:-1260}" ]; then
              echo "::error::$URL is stale: it does not serve the new checkpoint, build.json and keys. Is base_url right, and is the source of Pages set to GitHub Actions?"
              exit 1
            fi
            sleep 10
          done
          echo "$URL serves the log at size $(sed -n 2p "$RUNNER_TEMP/site/log/checkpoint")."
      - name: Fail if the registry's own files were at fault
        env:
          FAULTY: ${{ steps.publish.outputs.faulty }}
        run: |
          [ -z "$FAULTY" ] || { echo '::error::The site is published, but a subject could not be recorded; see "Sign and publish".'; exit 1; }
