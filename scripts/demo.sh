#!/bin/sh
# A whole registry in a scratch folder, with no network. Run it with "make demo".
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bin=$(cd "$here/../bin" && pwd)
scratch=$(mktemp -d "${TMPDIR:-/tmp}/passport-demo.XXXXXX")
# shellcheck source=scripts/example.sh
. "$here/example.sh"
export PASSPORT_KEY_FILE="$scratch/signing.key"
issuer=http://127.0.0.1:8080

step() { printf '\n# %s\n' "$*"; }
passport() {
	printf '$ passport %s\n' "$*"
	"$bin/passport" "$@"
}

step "Create a registry and its key."
cd "$scratch"
passport init registry --url $issuer --name "Demo registry" --anchor none
cd registry

step "Start a real MCP engine, register it and examine it."
start example-engine -slug example-value
"$bin/example-engine" -print-manifest >../manifest.json
passport add --manifest ../manifest.json
passport run --endpoint "$endpoint" --allow-private
stop

step "Watch an ordinary MCP server too."
start example-server -release 1
passport add notes --url "$endpoint" --allow-private
passport run notes

step "It changes at the same address, under the same version. The next run catches that."
address=${endpoint#http://}
start example-server -release 2 -addr "${address%/mcp}"
passport run notes
stop

step "Seal the receipts into the log and build the site."
passport publish
git --no-pager log --oneline

step "Check the passport offline, as a stranger would."
passport verify site/e/example-value/passport.json --jwks keys/jwks.json --issuer $issuer --subject example-value

step "Edit a copy, to claim another market. It must fail."
sed 's/"market": "US"/"market": "KR"/' site/e/example-value/passport.json >../edited.json
status=0
passport verify ../edited.json --jwks keys/jwks.json --issuer $issuer --subject example-value || status=$?
if [ $status -ne 1 ]; then
	echo "demo: verify exited with $status, not 1" >&2
	exit 1
fi

step "With no registry, a project can pin its servers, and fail CI when one changes."
mkdir ../project
cd ../project
start example-server -release 1 -addr "${address%/mcp}"
printf '{"mcpServers": {"notes": {"url": "%s"}}}\n' "$endpoint" >.mcp.json
passport lock --allow-private
passport check --allow-private
start example-server -release 2 -addr "${address%/mcp}"
status=0
passport check --allow-private || status=$?
stop
if [ $status -ne 1 ]; then
	echo "demo: check exited with $status, not 1" >&2
	exit 1
fi

step "To see the site, open this file in a browser:"
echo "$scratch/registry/site/index.html"
step "or serve it at $issuer:"
echo "'$bin/passport' -C '$scratch/registry' serve"
