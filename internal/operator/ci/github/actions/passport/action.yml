# Written by passport. "passport ci workflows" writes it anew.
name: Install passport
description: Put the generator that content/registry.toml pins on the PATH.
inputs:
  artifact:
    description: The id of an artifact that has the program, from a job of this run that ran no subject.
  digest:
    description: The SHA-256 of that program. Without these two inputs, it is built from its source.
runs:
  using: composite
  steps:
    - if: inputs.artifact != ''
      uses: actions/download-artifact@v8
      continue-on-error: true
      with:
        artifact-ids: ${{ inputs.artifact }}
        merge-multiple: true
        path: ${{ runner.temp }}/download
    # Any job of a run can replace or delete its artifacts, and none can change another job's outputs.
    # Building again keeps a subject from stopping the publication in that way.
    - name: Check the program's digest
      id: download
      if: inputs.artifact != ''
      shell: bash
      env:
        DIGEST: ${{ inputs.digest }}
      run: |
        if sha256sum --check --status <<<"$DIGEST  $RUNNER_TEMP/download/passport"; then
          install -D "$RUNNER_TEMP/download/passport" "$RUNNER_TEMP/bin/passport"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
          echo "installed=true" >>"$GITHUB_OUTPUT"
        else
          echo "::warning::The program that this run built is gone or has another digest, so this job builds its own."
        fi
    - name: Get the source
      id: source
      if: steps.download.outputs.installed != 'true'
      shell: bash
      run: |
        pinned() {
          python3 -I -c 'if True:
            import sys, tomllib
            data = open("content/registry.toml", "rb").read()
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            print(" ".join(tomllib.loads(text).get("generator", {}).get(sys.argv[1], "").split()))' "$1"
        }
        refuse() {
          echo "::error file=content/registry.toml::$1"
          exit 1
        }
        repository=$(pinned repository) version=$(pinned version) dir=$PWD
        if [ "$repository" != . ]; then
          dir=$RUNNER_TEMP/generator revision=$(pinned revision)
          git clone --quiet --filter=blob:none --no-checkout -- "$repository" "$dir" ||
            refuse "generator.repository cannot be cloned. Set it to the public git URL of passport's source."
          git -C "$dir" switch --quiet --detach -- "$revision" ||
            refuse "generator.revision is not in $repository. Set it to a commit or tag that \"git ls-remote $repository\" lists, or push that commit there."
        fi
        printf 'dir=%s\nversion=%s\n' "$dir" "$version" >>"$GITHUB_OUTPUT"
    # No cache: a job that runs a stranger's code could write to it, and one with the key read it.
    - if: steps.download.outputs.installed != 'true'
      uses: actions/setup-go@v7
      with:
        go-version-file: ${{ steps.source.outputs.dir }}/go.mod
        cache: false
    - name: Build it
      if: steps.download.outputs.installed != 'true'
      shell: bash
      env:
        DIR: ${{ steps.source.outputs.dir }}
        VERSION: ${{ steps.source.outputs.version }}
      run: |
        CGO_ENABLED=0 go build -C "$DIR" -ldflags=-s -o "$RUNNER_TEMP/bin/passport" ./cmd/passport
        built=$("$RUNNER_TEMP/bin/passport" version)
        if [ "$built" != "passport $VERSION" ]; then
          echo "::error file=content/registry.toml::generator.version is not that of the source, which builds $built"
          exit 1
        fi
        echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
