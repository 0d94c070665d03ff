# Shared by demo.sh and sample.sh, which set $bin and $scratch.
# shellcheck shell=sh disable=SC2154

# start_engine FLAG... runs example-engine, and sets $endpoint once it listens.
start_engine() {
	stop_engine
	rm -f "$scratch/endpoint"
	"$bin/example-engine" "$@" >"$scratch/endpoint" &
	engine=$!
	until [ -s "$scratch/endpoint" ]; do
		kill -0 "$engine"
		sleep 0.1
	done
	# shellcheck disable=SC2034
	endpoint=$(cat "$scratch/endpoint")
}

stop_engine() {
	if [ -n "${engine-}" ]; then
		kill "$engine" 2>/dev/null || true
		wait "$engine" 2>/dev/null || true
	fi
	engine=
}

trap stop_engine EXIT
trap 'exit 1' INT TERM
