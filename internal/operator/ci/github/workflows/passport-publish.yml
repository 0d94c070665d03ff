# Written by passport. "passport ci workflows" writes it anew.
# Jobs without the key observe. Then one job with it signs, publishes and deploys.
name: Publish

on:
  schedule:
    - cron: CRON
  push:
    branches: [BRANCH]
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
  # This job has no secret, and runs no subject's code. It builds the program for all the others.
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      actions: read # the last run's notes
      contents: write # the subjects of a selection
    outputs:
      commit: ${{ steps.plan.outputs.commit }}
      shards: ${{ steps.plan.outputs.shards }}
      packages: ${{ steps.plan.outputs.packages }}
      commands: ${{ steps.plan.outputs.commands }}
      alerts: ${{ steps.plan.outputs.alerts }}
      notes: ${{ steps.notes.outputs.artifacts }}
      program: ${{ steps.program.outputs.artifact-id }}
      digest: ${{ steps.digest.outputs.sha256 }}
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # as it is now, after any run that this one waited for
      - uses: ./.github/actions/passport
      - name: Take the program's digest
        id: digest
        run: echo "sha256=$(sha256sum <"$RUNNER_TEMP/bin/passport" | cut -d ' ' -f 1)" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v7
        id: program
        with:
          name: passport
          path: ${{ runner.temp }}/bin/passport
          overwrite: true
          retention-days: 1
      - name: Bring the selections in step
        run: |
          git config user.name passport
          git config user.email passport@localhost
          before=$(git rev-parse HEAD) resume=$(openssl rand -hex 16)
          echo "::stop-commands::$resume" # what follows quotes a registry's entries
          timeout 20m passport import --sync || doubt="A selection was not brought in step."
          echo "::$resume::"
          if [ "$(git rev-parse HEAD)" != "$before" ] && ! git push --quiet; then
            doubt="The subjects of a selection could not be pushed."
            git reset --quiet --hard "$before"
          fi
          # The other jobs see only what was pushed.
          git reset --quiet --hard
          git clean --quiet -d --force content
          [ -z "${doubt-}" ] || echo "::warning::$doubt"
      - name: Divide the subjects among jobs
        id: plan
        run: |
          echo "commit=$(git rev-parse HEAD)" >>"$GITHUB_OUTPUT"
          passport ci plan --json | jq -r 'to_entries[] | "\(.key)=\(.value | tojson)"' >>"$GITHUB_OUTPUT"
      # Any job can write to the cache of Actions, or replace an artifact of its own run. So the notes are
      # artifacts, and count only if GitHub dates them before any command of their run had started.
      - name: Find the last run's notes on packages
        id: notes
        if: steps.plan.outputs.packages != '[]'
        continue-on-error: true # without them, the packages only take longer
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          actions=repos/$GITHUB_REPOSITORY/actions
          last=$(gh api "$actions/workflows/passport-publish.yml/runs" --method GET -f "branch=$GITHUB_REF_NAME" -f status=completed |
            jq 'first(.workflow_runs[] | select(.conclusion != "cancelled" and IN(.event; "schedule", "push", "workflow_dispatch")) | .id)')
          [ -n "$last" ] || exit 0
          deadline=$(gh api "$actions/runs/$last/jobs?filter=all&per_page=100" --paginate |
            jq -s '[.[].jobs[] | select(.conclusion != "skipped" and (.name | test("^(plan$|observe |packages )") | not)) |
              .started_at | fromdate] | min')
          artifacts=$(gh api "$actions/runs/$last/artifacts?per_page=100" --paginate |
            jq -sc --argjson deadline "$deadline" '[.[].artifacts[] |
              select((.name | startswith("notes-")) and (.expired | not) and (.created_at | fromdate) < $deadline) | {(.name): .id}] | add // {}')
          echo "artifacts=$artifacts" >>"$GITHUB_OUTPUT"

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
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      - uses: ./.github/actions/passport
        with:
          artifact: ${{ needs.plan.outputs.program }}
          digest: ${{ needs.plan.outputs.digest }}
      - name: Observe one shard
        env:
          SHARD: ${{ matrix.job.target }}
          VARIABLES: ${{ secrets.PASSPORT_ENV }}
        run: |
          passport ci mask --env-file <(printenv VARIABLES)
          echo "::stop-commands::$(openssl rand -hex 16)" # what follows quotes the subjects
          passport run --shard "$SHARD" --no-commands --env-file <(printenv VARIABLES) --out "$RUNNER_TEMP/evidence" || [ $? -eq 3 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.job.folder }}
          path: ${{ runner.temp }}/evidence/${{ matrix.job.folder }}
          overwrite: true
          retention-days: 1

  # A package is someone else's code in a sandbox, so packages share machines that have no secret.
  packages:
    name: packages ${{ matrix.job.target }}
    needs: plan
    if: needs.plan.outputs.packages != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.packages) }}
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    permissions:
      actions: read # the last run's notes
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      - uses: ./.github/actions/passport
        with:
          artifact: ${{ needs.plan.outputs.program }}
          digest: ${{ needs.plan.outputs.digest }}
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install uv and bubblewrap
        run: |
          pipx install --quiet uv==0.12.21
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes --no-install-recommends bubblewrap
          # Ubuntu 24.04 otherwise denies bubblewrap its user namespace. A package in it can make no other.
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Fetch the last run's notes
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          ARTIFACTS: ${{ needs.plan.outputs.notes }}
          FOLDER: ${{ matrix.job.folder }}
        run: |
          notes=$RUNNER_TEMP/cache/packages/notes
          mkdir -p "$notes"
          id=$(jq '.["notes-" + env.FOLDER] // empty' <<<"$ARTIFACTS")
          [ -n "$id" ] || exit 0
          gh api "repos/$GITHUB_REPOSITORY/actions/artifacts/$id/zip" >"$RUNNER_TEMP/notes.zip"
          python3 -I -m zipfile --extract "$RUNNER_TEMP/notes.zip" "$notes"
          find "$notes" -type f -exec touch --date='1 week ago' {} + # using a note renews it
      - name: Observe one shard of packages
        env:
          SHARD: ${{ matrix.job.target }}
          PASSPORT_CACHE_DIR: ${{ runner.temp }}/cache
        run: |
          echo "::stop-commands::$(openssl rand -hex 16)" # what follows quotes the subjects
          passport run --shard "$SHARD" --packages --out "$RUNNER_TEMP/evidence" || [ $? -eq 3 ]
          find "$PASSPORT_CACHE_DIR/packages/notes" -type f -mtime +1 -delete
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: notes-${{ matrix.job.folder }}
          path: ${{ runner.temp }}/cache/packages/notes
          if-no-files-found: ignore
          overwrite: true
          retention-days: 7
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.job.folder }}
          path: ${{ runner.temp }}/evidence/${{ matrix.job.folder }}
          overwrite: true
          retention-days: 1

  # A stdio subject is someone else's code, so each gets a machine of its own. It waits for the
  # packages, whose notes would otherwise not count in the next run.
  command:
    name: run ${{ matrix.job.target }}
    needs: [plan, packages]
    if: ${{ !cancelled() && needs.plan.result == 'success' && needs.plan.outputs.commands != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.commands) }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      - uses: ./.github/actions/passport
        with:
          artifact: ${{ needs.plan.outputs.program }}
          digest: ${{ needs.plan.outputs.digest }}
      - name: Observe one command
        env:
          SUBJECT: ${{ matrix.job.target }}
          VARIABLES: ${{ secrets.PASSPORT_COMMAND_ENV }}
        run: |
          passport ci mask --env-file <(printenv VARIABLES)
          echo "::stop-commands::$(openssl rand -hex 16)" # what follows quotes the subject
          passport run "$SUBJECT" --allow-exec --timeout 90s --env-file <(printenv VARIABLES) --out "$RUNNER_TEMP/evidence"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.job.folder }}
          path: ${{ runner.temp }}/evidence/${{ matrix.job.folder }}
          overwrite: true
          retention-days: 1

  publish:
    needs: [plan, observe, packages, command]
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
    outputs:
      commit: ${{ steps.publish.outputs.commit }}
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # as it is now, after any run that this one waited for
          fetch-depth: 0 # publish looks through the history for a seal that was reverted
          filter: blob:none
      - uses: ./.github/actions/passport
        with:
          artifact: ${{ needs.plan.outputs.program }}
          digest: ${{ needs.plan.outputs.digest }}
      - name: Collect the evidence
        env:
          GH_TOKEN: ${{ github.token }}
          PLANNED: ${{ needs.plan.outputs.shards }} ${{ needs.plan.outputs.packages }} ${{ needs.plan.outputs.commands }}
        run: |
          mkdir -p "$RUNNER_TEMP/evidence"
          # The token has 1,000 requests an hour, so the artifacts are listed once and fetched by their ids.
          actions=repos/$GITHUB_REPOSITORY/actions
          gh api "$actions/runs/$GITHUB_RUN_ID/artifacts?per_page=100" --paginate >"$RUNNER_TEMP/artifacts.json" ||
            echo "::warning::The artifacts could not be listed."
          collect() {
            id=$(jq -es --arg name "$1" '[.[].artifacts[]? | select(.name == $name) | .id] | max' "$RUNNER_TEMP/artifacts.json") &&
              gh api "$actions/artifacts/$id/zip" >"$RUNNER_TEMP/evidence.zip" &&
              python3 -I -m zipfile --extract "$RUNNER_TEMP/evidence.zip" "$RUNNER_TEMP/evidence/$1"
          }
          for folder in $(jq -r '.[].folder' <<<"$PLANNED"); do
            collect "$folder" || echo "::warning::$folder left no evidence"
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
          passport run --from "$RUNNER_TEMP/evidence" || echo "unrecorded=true" >>"$GITHUB_OUTPUT"
          passport outcome submit || doubt="An outcome was refused."
          # GitHub turns off the schedule of a repository that is idle for 60 days.
          [ -n "$(git log -1 --since='30 days ago' --format=%H)" ] || git commit --quiet --allow-empty --message "Keep the schedule running"
          passport publish --check-live --out "$RUNNER_TEMP/site"
          echo "::$resume::"
          [ -z "${doubt-}" ] || echo "::warning::$doubt"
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
        id: deploy
        env:
          GH_TOKEN: ${{ github.token }}
          ARTIFACT: ${{ steps.upload.outputs.artifact_id }}
          COMMIT: ${{ steps.publish.outputs.commit }}
        run: |
          deployments=repos/$GITHUB_REPOSITORY/pages/deployments
          fail() {
            echo "::error::$1"
            exit 1
          }
          id=$(curl -fsS --retry 3 -H "Authorization: bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" |
            jq '{artifact_id: (env.ARTIFACT | tonumber), pages_build_version: env.COMMIT, oidc_token: .value}' |
            gh api "$deployments" --input - | jq -r '.id // env.COMMIT') ||
            fail "Pages refused the deployment. Under Settings, is the source of Pages set to GitHub Actions?"
          echo "pending=$id" >>"$GITHUB_OUTPUT"
          errors=0
          while true; do
            status=$(gh api "$deployments/$id" | jq -r .status) || status=unreadable errors=$((errors + 1))
            case $status in
            succeed | deployment_failed | deployment_content_failed | deployment_cancelled | deployment_lost) break ;;
            esac
            [ "$errors" -lt 10 ] || fail "The status of the deployment cannot be read."
            [ "$SECONDS" -lt "${DEPLOY_PATIENCE:-600}" ] || fail "Pages has not finished the deployment in time. Its status is $status."
            sleep "${POLL_INTERVAL:-10}"
          done
          echo "pending=" >>"$GITHUB_OUTPUT"
          [ "$status" = succeed ] || fail "Pages ended the deployment with $status. The receipts are pushed, and the next run deploys them."
      # One that was left running could hold up the next deployment, or go live after it.
      - name: Cancel a deployment that has not ended
        if: ${{ always() && steps.deploy.outputs.pending != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          ID: ${{ steps.deploy.outputs.pending }}
        run: gh api "repos/$GITHUB_REPOSITORY/pages/deployments/$ID/cancel" --method POST --silent
      - name: Confirm that the live site is the new one
        env:
          URL: ${{ steps.publish.outputs.url }}
        run: |
          is_live() { curl -fsSL --max-time 60 --output "$RUNNER_TEMP/live" "$URL$1" && cmp -s "$RUNNER_TEMP/live" "$RUNNER_TEMP/site/$1"; }
          # The cache in front of Pages keeps a file for ten minutes.
          until is_live log/checkpoint && is_live build.json && is_live .well-known/mostlyno-jwks.json; do
            if [ "$SECONDS" -ge "${PATIENCE:-660}" ]; then
              echo "::error::$URL is stale: it does not serve the new checkpoint, build.json and keys. Pages reported success. Is base_url right?"
              exit 1
            fi
            sleep 10
          done
          echo "$URL serves the log at size $(sed -n 2p "$RUNNER_TEMP/site/log/checkpoint")."
      - name: Fail if something needs the operator
        if: ${{ !cancelled() && steps.publish.outputs.commit != '' }}
        env:
          UNRECORDED: ${{ steps.publish.outputs.unrecorded }}
        run: |
          fail() {
            echo "::error::$1"
            status=1
          }
          [ -z "$UNRECORDED" ] || fail 'The run reached no subject, or could not record one; see "Sign and publish".'
          passport ci unobserved || fail "A subject has never been observed, or has never started."
          passport ci pending || fail "Anchors or cosignatures are overdue."
          exit "${status-0}"

  # This job follows the registry as a reader would. It runs no subject, and has no key.
  alert:
    needs: [plan, publish]
    # What was pushed is news even if the deployment failed.
    if: ${{ !cancelled() && needs.plan.result == 'success' && needs.plan.outputs.alerts != '[]' && needs.publish.outputs.commit != '' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # the branch that remembers what was told
      issues: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.plan.outputs.commit }}
      - uses: ./.github/actions/passport
        with:
          artifact: ${{ needs.plan.outputs.program }}
          digest: ${{ needs.plan.outputs.digest }}
      - name: Recall what was told
        id: recall
        run: sh .github/actions/passport/state.sh restore passport-alerts "$RUNNER_TEMP/alerts"
      - name: Tell of each new change
        env:
          ALERTS: ${{ needs.plan.outputs.alerts }}
          COMMIT: ${{ needs.publish.outputs.commit }}
          GH_TOKEN: ${{ github.token }}
          PASSPORT_WEBHOOK_URL: ${{ secrets.PASSPORT_WEBHOOK_URL }}
        run: |
          follow() { passport follow . --jwks keys/jwks.json --state "$RUNNER_TEMP/alerts/$destination.json" "$@"; }
          destinations=$(jq -r '.[] | "\(.destination) \(.class) \(.allow_private)"' <<<"$ALERTS")
          # A new destination begins with the log as it was before this run.
          while read -r destination _; do
            [ -e "$RUNNER_TEMP/alerts/$destination.json" ] || follow
          done <<<"$destinations"
          git fetch --quiet --depth=1 origin "$COMMIT"
          git switch --quiet --detach "$COMMIT"
          while read -r destination class private; do
            case $destination in
            issues) flag=--github-issues=$GITHUB_REPOSITORY ;;
            webhook) flag=--webhook-env=PASSPORT_WEBHOOK_URL ;;
            esac
            follow "$flag" --min-class="$class" --allow-private="$private" || failed="${failed-} $destination"
          done <<<"$destinations"
          [ -z "${failed-}" ] || { echo "::error::Not every alert was sent to:$failed. The next run sends the rest."; exit 1; }
      - name: Remember what was told
        if: ${{ always() && steps.recall.outcome == 'success' }}
        run: sh .github/actions/passport/state.sh save passport-alerts "$RUNNER_TEMP/alerts"
