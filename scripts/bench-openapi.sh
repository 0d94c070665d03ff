#!/bin/sh
# Times "passport diff" against oasdiff on real histories. It needs the outside test data, and oasdiff
# and GNU time on the PATH.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch" ./cmd/passport
cd "$PASSPORT_TESTDATA/openapi-history"
for old in *-old.*; do
	new=$(echo "$old" | sed 's/-old/-new/')
	for _ in 1 2 3 4 5; do
		env time -q -f "$old passport %e s, %U+%S s of CPU, %M KiB" "$scratch/passport" diff --fail-on never "$old" "$new" >/dev/null
		env time -q -f "$old oasdiff  %e s, %U+%S s of CPU, %M KiB" oasdiff breaking "$old" "$new" >/dev/null
	done
done
