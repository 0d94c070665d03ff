version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [bodyclose, errorlint, forbidigo, misspell, revive, unconvert]
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^ledger\.Ledger\.(Entries|History)$
          msg: only package history walks the ledger's entries
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.RemoveAll, (*text/tabwriter.Writer).Flush]
  exclusions:
    rules:
      - linters: [forbidigo]
        path: ^internal/log/|_test\.go$
      # Writers check Close where it matters; see package disk.
      - linters: [errcheck]
        text: Close. is not checked
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
