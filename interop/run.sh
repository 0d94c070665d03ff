#!/bin/sh
# Runs the tests that need more than Go. See docs/design/testing.md.
#
# Rekor and the timestamp server listen on every interface, with no flag against
# it, so they and the tests run in a network namespace that has only loopback.
set -eu
cd "$(dirname "$0")"

if [ "${1-}" != --inside ]; then
	SERVERS=${PASSPORT_SERVERS:-${XDG_CACHE_HOME:-$HOME/.cache}/passport-interop}
	export SERVERS
	sh install.sh "$SERVERS"
	go mod download
	user=
	if [ "$(id -u)" -ne 0 ]; then
		user=--map-root-user
	fi
	# The servers end with the namespace's first process.
	exec unshare ${user:+"$user"} --net --pid --mount-proc --fork --kill-child sh run.sh --inside "$@"
fi
shift
PATH=$SERVERS:$PATH:/usr/sbin
ip link set lo up
state=$(mktemp -d)
servers=

# finish keeps the servers' logs after a failure. Otherwise it removes their folder, which it can
# do only once they have stopped writing to it.
finish() {
	if [ $? -ne 0 ]; then
		echo "the logs of the servers are in $state" >&2
		return
	fi
	for pid in $servers; do
		kill -KILL "$pid" 2>/dev/null || true
	done
	wait
	rm -rf "$state"
}
trap finish EXIT

# start COMMAND... runs a server in the background.
start() {
	"$@" >"$state/$1.log" 2>&1 &
	servers="$servers $!"
}

# await COMMAND... repeats a command until it succeeds, for up to a minute.
await() {
	tries=0
	until "$@" 2>"$state/await.log"; do
		tries=$((tries + 1))
		if [ "$tries" -ge 300 ]; then
			cat "$state/await.log" >&2
			exit 1
		fi
		sleep 0.2
	done
}

sql() { mariadb --no-defaults --socket="$state/db.sock" "$@"; }

# The timestamp server starts first, since it dies if Rekor has taken the metrics port that both want.
start timestamp-server serve --host=127.0.0.1 --port=3200 --timestamp-signer=memory --disable-ntp-monitoring
await curl -fsS -o "$state/tsa.pem" http://127.0.0.1:3200/api/v1/timestamp/certchain

# Rekor v2 keeps its log in a folder.
openssl genpkey -algorithm ed25519 -out "$state/v2.key"
openssl pkey -in "$state/v2.key" -pubout -out "$state/v2.pub"
start posix serve --http-address=127.0.0.1 --http-port=3100 --grpc-address=127.0.0.1 --grpc-port=3101 \
	--http-metrics-port=3102 --hostname=rekor2.test --storage-dir="$state/v2" --signer-filepath="$state/v2.key" \
	--checkpoint-interval=100ms --batch-max-age=10ms

# Rekor v1 keeps its log in Trillian, which keeps it in MariaDB.
mariadb-install-db --no-defaults --datadir="$state/db" --user=root --skip-test-db >"$state/install-db.log" 2>&1
start mariadbd --no-defaults --datadir="$state/db" --user=root --socket="$state/db.sock" --bind-address=127.0.0.1 --port=3306
await sql -e "create database trillian; create database idx;
	create user t@'127.0.0.1' identified by 't'; grant all on *.* to t@'127.0.0.1'"
sql trillian <"$SERVERS/trillian.sql"
storage="t:t@tcp(127.0.0.1:3306)"
start trillian_log_server --storage_system=mysql --quota_system=noop --mysql_uri="$storage/trillian" \
	--rpc_endpoint=127.0.0.1:8090 --http_endpoint=127.0.0.1:8091
start trillian_log_signer --storage_system=mysql --quota_system=noop --mysql_uri="$storage/trillian" \
	--rpc_endpoint=127.0.0.1:8190 --http_endpoint=127.0.0.1:8191 --force_master --election_system=noop --sequencer_interval=20ms
await curl -fsS -o /dev/null http://127.0.0.1:8091/healthz
start rekor-server serve --rekor_server.address=127.0.0.1 --port=3000 --rekor_server.hostname=rekor.test --rekor_server.signer=memory \
	--trillian_log_server.address=127.0.0.1 --trillian_log_server.port=8090 \
	--search_index.storage_provider=mysql --search_index.mysql.dsn="$storage/idx"
await curl -fsS -o "$state/v1.pub" http://127.0.0.1:3000/api/v1/log/publicKey
await curl -fsS -o /dev/null http://127.0.0.1:3100/healthz

# One trusted root lists all three servers.
since=start-time=2020-01-01T00:00:00Z
cosign trusted-root create --out "$state/root.json" \
	--rekor="url=http://127.0.0.1:3000,public-key=$state/v1.pub,$since" \
	--rekor="url=http://rekor2.test,public-key=$state/v2.pub,$since,origin=rekor2.test" \
	--tsa="url=http://127.0.0.1:3200/api/v1/timestamp,certificate-chain=$state/tsa.pem,$since"

# "go test" would not mention a test that it skips.
python=${PASSPORT_PYTHON_SDK:-${XDG_CACHE_HOME:-$HOME/.cache}/passport-python-sdk/bin/python}
if [ ! -x "$python" ]; then
	echo "SKIPPED: the test against Python's mcp 1.9.3, since there is no $python; see docs/design/testing.md" >&2
	python=
fi

PASSPORT_PYTHON_SDK=$python PASSPORT_SIGSTORE=$state go test -tags interop -count=1 -timeout 30m "$@" .
