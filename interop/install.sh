#!/bin/sh
# Builds the Sigstore servers and the witness that the interop tests run, into the folder given.
# They stay out of go.mod: the program does not depend on them.
set -eu
mkdir -p "${1:?usage: install.sh DIR}"
GOBIN=$(cd "$1" && pwd)
export GOBIN CGO_ENABLED=0
here=$(cd "$(dirname "$0")" && pwd)
cmp -s "$here/install.sh" "$GOBIN/installed-by.sh" && exit

go install github.com/sigstore/rekor/cmd/rekor-server@v1.5.4
go install github.com/sigstore/rekor-tiles/v2/cmd/rekor-server/posix@v2.3.0
go install github.com/sigstore/timestamp-authority/v2/cmd/timestamp-server@v2.1.3
go install filippo.io/torchwood/cmd/litewitness@v0.6.1 filippo.io/torchwood/cmd/witnessctl@v0.6.1
trillian=github.com/google/trillian
go install -tags mysql,etcd $trillian/cmd/trillian_log_server@v1.8.0 $trillian/cmd/trillian_log_signer@v1.8.0
cp -f "$(go env GOMODCACHE)/$trillian@v1.8.0/storage/mysql/schema/storage.sql" "$GOBIN/trillian.sql"
cp -f "$here/install.sh" "$GOBIN/installed-by.sh"
