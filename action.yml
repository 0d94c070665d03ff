name: passport check
description: Fail a job when a project's MCP servers differ from its lockfile.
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
outputs:
  verdict:
    description: One of passed, failed, unknown (a server was not observed) and error.
    value: ${{ steps.check.outputs.verdict }}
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
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        if grep -qs '"purl":' "$INPUT_LOCKFILE" && ! bwrap --unshare-all --ro-bind / / true 2>/dev/null; then
          command -v bwrap >/dev/null || { sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap; }
          sudo sysctl -qe kernel.apparmor_restrict_unprivileged_userns=0
        fi
      env:
        INPUT_LOCKFILE: ${{ inputs.lockfile }}
    - id: check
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
