#!/bin/sh
# Makes the frozen registry that has both formats. Release 0.1.0 begins it, and bin/passport goes on.
# Run it only while format 2 is not released:
#
#	make build && sh scripts/mixed.sh PROGRAM_OF_0.1.0
set -eu
here=$(cd "$(dirname "$0")" && pwd)
top=$(dirname "$here")
bin=$top/bin
release=$1
frozen=$top/internal/dev/fixture/frozen/testdata/mixed
scratch=$(mktemp -d)
# shellcheck source=scripts/example.sh
. "$here/example.sh"
trap 'stop; rm -rf "$scratch"' EXIT
export PASSPORT_KEY_FILE="$scratch/signing.key" XDG_CACHE_HOME="$scratch/cache" PATH="$bin:$PATH"

old() { "$release" -C "$scratch/registry" "$@"; }
new() { "$bin/passport" -C "$scratch/registry" "$@"; }

# save FORMAT keeps what a reader would have saved of the site.
save() {
	site=$scratch/registry/site
	mkdir -p "$frozen/saved-$1"
	cp "$site/jwks.json" "$site/log/checkpoint" "$site/e/notes/bundle.json" "$site/e/notes/passport.vc.jwt" "$frozen/saved-$1"
	for slug in engine notes moving; do
		cp "$site/e/$slug/passport.json" "$frozen/saved-$1/$slug.json"
	done
}

rm -rf "$frozen"
"$release" init "$scratch/registry" --url https://registry.example --anchor none
sed -i.old 's/"20h"/"0s"/' "$scratch/registry/content/registry.toml"
rm "$scratch/registry/content/registry.toml.old"

example-engine -slug engine -print-manifest >"$scratch/manifest.json"
old add --manifest "$scratch/manifest.json"
start example-engine
old run engine --endpoint "$endpoint" --allow-private

address=127.0.0.1:8642
start example-server -addr $address
old add notes --url "http://$address/mcp" --allow-private
for slug in steady moving gone; do
	old add $slug -- example-server -stdio
done
old agent keygen "$scratch/helper.key"
old add helper --agent --owner example.com --public-key "$scratch/helper.key.pub"
old run --allow-exec
old run --allow-exec
old outcome sign notes --key "$scratch/helper.key" --signer helper --domain search --result success \
	--evidence "$scratch/manifest.json" >"$scratch/outcome.jws"
old outcome submit "$scratch/outcome.jws"
old publish
save 1

start example-server -addr $address -release 2
new add moving --url "http://$address/mcp" --allow-private --replace
new run --allow-exec
new publish
new keys rotate
new revoke engine --reason "It was a test deployment."
new withdraw gone
new run notes steady moving --allow-exec
new publish
save 2

mkdir "$frozen/registry"
cp -R "$scratch/registry/content" "$scratch/registry/keys" "$scratch/registry/receipts" "$frozen/registry"
