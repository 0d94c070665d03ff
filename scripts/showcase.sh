#!/bin/sh
# Follows the real npm servers of showcase.txt in a scratch folder, and serves the site.
# Run it with "make showcase". What they list is other people's text, so none of it is committed here.
#
# SHOWCASE_DIR keeps the registry in that folder, and a second run brings it up to date.
# SHOWCASE_SERVE=no stops once the site is built.
set -euf
here=$(cd "$(dirname "$0")" && pwd)
passport=$(cd "$here/../bin" && pwd)/passport
scratch=${SHOWCASE_DIR:-$(mktemp -d "${TMPDIR:-/tmp}/passport-showcase.XXXXXX")}
address=127.0.0.1:8080

mkdir -p "$scratch"
cd "$scratch"
export PASSPORT_KEY_FILE="$PWD/signing.key"
if [ ! -d registry ]; then
	"$passport" init registry --url "http://$address" --name "MCP servers on npm" --anchor none
fi
cd registry

grep -v '^#' "$here/showcase.txt" | while read -r slug package rest; do
	# shellcheck disable=SC2086 # The rest of a line is several words.
	"$passport" add "$slug" --replace --package "$package" $rest >/dev/null
done
"$passport" run --backfill 5
"$passport" publish
"$passport" status

echo "The registry is in $PWD."
if [ "${SHOWCASE_SERVE:-yes}" != no ]; then
	exec "$passport" serve --addr "$address"
fi
