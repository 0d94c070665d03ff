version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.RemoveAll, (*text/tabwriter.Writer).Flush]
  exclusions:
    rules:
      # Writers check Close where it matters; see package atomicfile.
      - linters: [errcheck]
        text: Close. is not checked
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
