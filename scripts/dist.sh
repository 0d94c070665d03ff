#!/bin/sh
# Builds a release archive for each system, into the folder given, and lists their digests in SHA256SUMS.
set -eu
mkdir -p "${1:?usage: dist.sh DIR [OS/ARCH...]}"
out=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
cd "$(dirname "$0")/.."
version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' internal/base/version/version.go)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git init --quiet "$scratch"

# macOS has only shasum.
sha256() {
	if command -v sha256sum >/dev/null; then
		sha256sum "$@"
	else
		shasum -a 256 "$@"
	fi
}

for target; do
	os=${target%/*} arch=${target#*/} format=tar.gz
	[ "$os" != windows ] || format=zip
	name=passport-$version-$os-$arch
	mkdir "$scratch/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags=-s -o "$scratch/$name/" ./cmd/...
	cp -R LICENSE NOTICE README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md docs "$scratch/$name/"
	# Git writes both formats, so neither zip nor a particular tar is needed.
	git -C "$scratch" add --force "$name"
	git -C "$scratch" archive --output "$out/$name.$format" "$(git -C "$scratch" write-tree)" "$name"
	echo "$out/$name.$format"
	(cd "$out" && sha256 "$name.$format") >>"$scratch/SHA256SUMS"
done
mv "$scratch/SHA256SUMS" "$out/"
echo "$out/SHA256SUMS"
