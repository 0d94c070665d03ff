#!/bin/sh
# Makes the sample registry anew from real runs, and throws its key away.
# Run it with "make sample", and commit the result.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
top=$(dirname "$here")
bin=$top/bin
if [ -e "$top/receipts" ] && ! grep -rqs '"sample": true' "$top/receipts/keys"; then
	echo "sample: this checkout holds a real registry, which is never overwritten" >&2
	exit 2
fi
scratch=$(mktemp -d)
# shellcheck source=scripts/example.sh
. "$here/example.sh"
trap 'stop; rm -rf "$scratch"' EXIT
export PASSPORT_KEY_FILE="$scratch/signing.key"

passport() { "$bin/passport" -C "$scratch/registry" "$@"; }

# register SLUG NAME FLAG... records an example engine's manifest.
register() {
	slug=$1 name=$2
	shift 2
	"$bin/example-engine" -slug "$slug" -name "$name" "$@" -print-manifest >"$scratch/manifest.json"
	passport add --manifest "$scratch/manifest.json" --replace
}

# examine SLUG NAME FLAG... also starts it and runs the exam.
examine() {
	register "$@"
	shift 2
	start example-engine "$@"
	passport run "$slug" --endpoint "$endpoint" --allow-private
}

"$bin/passport" init "$scratch/registry" --sample --url https://passport.github.io/passport --name "Sample registry" --anchor none
examine example-lapsed "Example Lapsed Engine"
passport keys rotate --json >"$scratch/rotated.json"
first=$(sed -n 's/.*"retired_kid": "\(.*\)",/\1/p' "$scratch/rotated.json")
passport keys revoke "$first" --reason "It was copied to a shared disk."
examine example-value "Example Value Engine" -markets US,KR
passport run example-value --endpoint "$endpoint" --allow-private --benchmark kr-v1
examine example-flaky "Example Flaky Engine" -misbehave flaky
examine example-trader "Example Trading Engine" -misbehave forbidden-tool
examine example-upgraded "Example Upgraded Engine"
passport seal
passport keys rotate
examine example-japan "Example Japan Engine" -markets JP
examine example-revoked "Example Revoked Engine"
examine example-withdrawn "Example Withdrawn Engine"
PATH=$bin:$PATH
# shellcheck disable=SC2016
passport add example-notes --publish-authenticated -- example-server -stdio -release '${RELEASE}'
RELEASE=1 passport run example-notes --allow-exec
address=127.0.0.1:8642 # fixed, since it is part of what is observed
passport add example-site --url "http://$address" --allow-private
start example-server -addr $address
passport run example-site
passport add example-offline --url "http://$address/mcp" --allow-private
passport run example-offline
passport seal
stop
passport run example-site || [ $? -eq 3 ]
passport add example-private --url "http://$address/mcp" --allow-private
export SECRET=example
start example-server -addr $address -token-env SECRET
passport run example-private
start example-server -addr $address -release 2
passport run example-site
stop
passport run example-offline || [ $? -eq 3 ]
RELEASE=2 passport run example-notes --allow-exec
# A round is signed only once the interval has passed, so that is set aside for two runs.
settings=$scratch/registry/content/registry.toml
cp "$settings" "$scratch/registry.toml"
sed 's/"20h"/"0s"/' "$scratch/registry.toml" >"$settings"
RELEASE=2 passport run example-notes example-offline --allow-exec
RELEASE=2 passport run example-notes --allow-exec
cp "$scratch/registry.toml" "$settings"

# A package is followed from an index of our own. This needs npm and bubblewrap.
(cd "$top" && go build -o "$bin/sample-index" ./internal/dev/fixture/index/sample)
export PASSPORT_CACHE_DIR="$scratch/cache"
passport add example-tasks --package npm:@example/tasks --env TASKS_API_KEY
start sample-index
npm_config_registry=$endpoint/npm/ passport run example-tasks --backfill 2
start sample-index -later
npm_config_registry=$endpoint/npm/ passport run example-tasks
stop

# agent SLUG FLAG... registers an agent with a new key.
agent() {
	"$bin/passport" agent keygen "$scratch/$1.key" >/dev/null
	passport add --agent --public-key "$scratch/$1.key.pub" "$@"
}

# report SIGNER SUBJECT DOMAIN RESULT... records an outcome for each result.
report() {
	signer=$1 subject=$2 domain=$3
	shift 3
	for result; do
		passport outcome sign "$subject" --key "$scratch/$signer.key" --signer "$signer" --domain "$domain" --result "$result" --evidence "$here/sample.sh"
	done >"$scratch/outcomes.jws"
	passport outcome submit - <"$scratch/outcomes.jws"
}

agent example-translator --name "Example Translator" --owner one.example --domain translation,summaries
agent example-editor --name "Example Editor" --owner one.example --domain editing
agent example-reviewer --name "Example Reviewer" --owner two.example --domain code-review
agent example-visitor --name "Example Visitor"
report example-reviewer example-translator translation success success partial
passport seal
report example-reviewer example-translator summaries success failure
report example-editor example-translator translation success
report example-visitor example-translator translation success
report example-reviewer example-notes search success partial
"$bin/passport" agent keygen "$scratch/second.key" --alg ES256 >/dev/null
passport agent add-key example-reviewer "$scratch/second.key.pub"
passport agent revoke-key example-reviewer "$(sed -n 's/.*"kid": "\(.*\)",/\1/p' "$scratch/example-reviewer.key.pub")" --reason "Replaced."
register example-upgraded "Example Upgraded Engine" -version 2.0.0
passport run example-upgraded
passport revoke example-revoked --reason "The exam reached a test deployment."
passport withdraw example-withdrawn --reason "At the owner's request." >/dev/null
passport seal
report example-translator example-editor editing success # left unsealed

cd "$top"
rm -rf receipts keys content/subjects content/benchmarks
cp -R "$scratch/registry/content" "$scratch/registry/receipts" "$scratch/registry/keys" .
"$bin/passport" build
