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
    # The program is built from the commit that the workflow pins, by the Go release
    # that go.mod names. The runner's own Go fetches that, and the job's stays as it is.
    - shell: bash
      run: GOTOOLCHAIN=auto CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/passport.exe" ./cmd/passport
    - id: check
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh" "$RUNNER_TEMP/passport.exe"
      env:
        INPUT_LOCKFILE: ${{ inputs.lockfile }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW_EXEC: ${{ inputs.allow-exec }}
        INPUT_ALLOW_PRIVATE: ${{ inputs.allow-private }}
        INPUT_SARIF: ${{ inputs.sarif }}
