#!/bin/sh
# Times "passport diff" against oasdiff, which must be on the PATH, as must GNU time.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch" ./cmd/passport ./internal/dev/fixture/bigapi
"$scratch/bigapi" >"$scratch/old.json"
wc -c <"$scratch/old.json"
for every in 20 1; do
	"$scratch/bigapi" -change $every >"$scratch/new.json"
	for _ in 1 2 3; do
		env time -q -f "1 in $every changed: passport %e s %M KiB" "$scratch/passport" diff --fail-on never "$scratch/old.json" "$scratch/new.json" >/dev/null
		env time -q -f "1 in $every changed: oasdiff  %e s %M KiB" oasdiff breaking "$scratch/old.json" "$scratch/new.json" >/dev/null
	done
done
