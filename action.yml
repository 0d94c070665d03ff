name: passport check
description: Fail a job when a project's MCP servers differ from its lockfile, or follow them in a registry.
inputs:
  lockfile:
    description: The lockfile that "passport lock" wrote.
    default: passport.lock.json
  policy:
    description: The file of rules and waivers, if it is not passport.policy.toml beside the lockfile.
  fail-on:
    description: The lowest class that fails, in place of the policy's.
  allow-exec:
    description: Set to true to run the commands of stdio servers.
    default: "false"
  allow-network:
    description: Set to true to give the network to the packages that were locked with it.
    default: "false"
  allow-private:
    description: Set to true to admit servers on a private network or on loopback.
    default: "false"
  sarif:
    description: A file to write the findings to, as SARIF.
  follow:
    description: The URL of a registry to follow, in place of checking a lockfile. The inputs below go with it.
  jwks:
    description: The file in which you saved that registry's keys.
  subjects:
    description: The slugs to follow, with spaces or line breaks between them. The default is all.
  min-class:
    description: The lowest class to tell.
    default: informational
  witness-policy:
    description: A C2SP policy file that each checkpoint must meet.
  issues:
    description: Set to false to open no issues. Changes then go to the job's summary, or to the webhook.
    default: "true"
  webhook:
    description: A URL to post each change to. Give it from a secret.
  state:
    description: A name for this follower, if the repository has several. Its state is kept in the branch passport-NAME.
    default: follow
  token:
    description: The token that opens the issues.
    default: ${{ github.token }}
outputs:
  verdict:
    description: One of passed, failed, unknown (a server or the registry could not be read) and error.
    value: ${{ steps.check.outputs.verdict || steps.follow.outputs.verdict }}
runs:
  using: composite
  steps:
    # A runner that has Go keeps its own, so that the later steps of the job do too.
    - id: go
      shell: bash
      run: command -v go >/dev/null || echo "missing=true" >>"$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing == 'true'
      uses: actions/setup-go@v7
      with:
        go-version: stable
        cache: false
    # The program is built from the commit that the workflow pins, by the Go release
    # that go.mod names. The runner's Go fetches that.
    - shell: bash
      run: GOTOOLCHAIN=auto CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/passport.exe" ./cmd/passport
    # A package that the lockfile pins is observed in a sandbox, which Ubuntu's runners forbid at first.
    - if: runner.os == 'Linux' && inputs.follow == ''
      shell: bash
      run: |
        if grep -qs '"purl":' "$INPUT_LOCKFILE" && ! bwrap --unshare-all --ro-bind / / true 2>/dev/null; then
          command -v bwrap >/dev/null || { sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap; }
          sudo sysctl -qe kernel.apparmor_restrict_unprivileged_userns=0
        fi
      env:
        INPUT_LOCKFILE: ${{ inputs.lockfile }}
    - id: check
      if: inputs.follow == ''
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh" "$RUNNER_TEMP/passport.exe"
      env:
        INPUT_LOCKFILE: ${{ inputs.lockfile }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW_EXEC: ${{ inputs.allow-exec }}
        INPUT_ALLOW_NETWORK: ${{ inputs.allow-network }}
        INPUT_ALLOW_PRIVATE: ${{ inputs.allow-private }}
        INPUT_SARIF: ${{ inputs.sarif }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
    - id: recall
      if: inputs.follow != ''
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/internal/operator/ci/github/actions/passport/state.sh" restore "$BRANCH" "$RUNNER_TEMP/$BRANCH"
      env:
        BRANCH: passport-${{ inputs.state }}
    - id: follow
      if: inputs.follow != ''
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/action-follow.sh" "$RUNNER_TEMP/passport.exe" "$RUNNER_TEMP/$BRANCH"
      env:
        BRANCH: passport-${{ inputs.state }}
        INPUT_FOLLOW: ${{ inputs.follow }}
        INPUT_JWKS: ${{ inputs.jwks }}
        INPUT_SUBJECTS: ${{ inputs.subjects }}
        INPUT_MIN_CLASS: ${{ inputs.min-class }}
        INPUT_WITNESS_POLICY: ${{ inputs.witness-policy }}
        INPUT_ALLOW_PRIVATE: ${{ inputs.allow-private }}
        INPUT_ISSUES: ${{ inputs.issues }}
        INPUT_WEBHOOK: ${{ inputs.webhook }}
        GH_TOKEN: ${{ inputs.token }}
    # This also keeps the evidence of a rollback or a fork.
    - if: always() && steps.recall.outcome == 'success'
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/internal/operator/ci/github/actions/passport/state.sh" save "$BRANCH" "$RUNNER_TEMP/$BRANCH"
      env:
        BRANCH: passport-${{ inputs.state }}
