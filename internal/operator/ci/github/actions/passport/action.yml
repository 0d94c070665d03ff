# Written by passport. "passport ci workflows" writes it anew.
name: Install passport
description: Build the generator that content/registry.toml pins, and put it on the PATH.
runs:
  using: composite
  steps:
    - name: Get the source
      id: source
      shell: bash
      run: |
        pinned() {
          python3 -I -c 'if True:
            import sys, tomllib
            data = open("content/registry.toml", "rb").read()
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            print(" ".join(tomllib.loads(text)["generator"][sys.argv[1]].split()))' "$1"
        }
        repository=$(pinned repository) version=$(pinned version) dir=$PWD
        if [ "$repository" != . ]; then
          dir=$RUNNER_TEMP/generator revision=$(pinned revision)
          git clone --quiet --filter=blob:none --no-checkout -- "$repository" "$dir"
          git -C "$dir" switch --quiet --detach -- "$revision"
        fi
        printf 'dir=%s\nversion=%s\n' "$dir" "$version" >>"$GITHUB_OUTPUT"
    # No cache: a job that runs a stranger's code could write to it, and one with the key read it.
    - uses: actions/setup-go@v7
      with:
        go-version-file: ${{ steps.source.outputs.dir }}/go.mod
        cache: false
    - name: Build it
      shell: bash
      env:
        DIR: ${{ steps.source.outputs.dir }}
        VERSION: ${{ steps.source.outputs.version }}
      run: |
        CGO_ENABLED=0 go build -C "$DIR" -o "$RUNNER_TEMP/bin/passport" ./cmd/passport
        built=$("$RUNNER_TEMP/bin/passport" version)
        if [ "$built" != "passport $VERSION" ]; then
          echo "::error file=content/registry.toml::generator.version is not that of the source, which builds $built"
          exit 1
        fi
        echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
