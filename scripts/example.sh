# Shared by demo.sh and sample.sh, which set $bin and $scratch.
# shellcheck shell=sh disable=SC2154

# start PROGRAM FLAG... runs an example, and sets $endpoint once it listens.
start() {
	stop
	program=$1
	shift
	rm -f "$scratch/endpoint"
	"$bin/$program" "$@" >"$scratch/endpoint" &
	running=$!
	until [ -s "$scratch/endpoint" ]; do
		kill -0 "$running"
		sleep 0.1
	done
	# shellcheck disable=SC2034
	endpoint=$(cat "$scratch/endpoint")
}

stop() {
	if [ -n "${running-}" ]; then
		kill "$running" 2>/dev/null || true
		wait "$running" 2>/dev/null || true
	fi
	running=
}

trap stop EXIT
trap 'exit 1' INT TERM
