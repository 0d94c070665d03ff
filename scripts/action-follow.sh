#!/bin/sh
# Runs "passport follow" for action.yml, with the program and the folder of its state as arguments.
# Inputs arrive as variables, so that none is ever read as shell.
set -uf
program=$1
dir=$2
status=0

# follow NAME FLAG... tells one destination. Each has its own state, so one that is down holds up no other.
follow() {
	name=$1
	shift
	# shellcheck disable=SC2086 # The slugs are meant to be split into words.
	"$program" follow "$@" \
		--jwks="${INPUT_JWKS:-}" \
		--state="$dir/$name.json" \
		--min-class="${INPUT_MIN_CLASS:-informational}" \
		--witness-policy="${INPUT_WITNESS_POLICY:-}" \
		--allow-private="${INPUT_ALLOW_PRIVATE:-false}" \
		-- "$INPUT_FOLLOW" ${INPUT_SUBJECTS:-}
	latest=$?
	# A rollback or a fork outranks any other failure.
	if [ $latest -ne 0 ] && [ $status -ne 1 ]; then
		status=$latest
	fi
}

if [ "${INPUT_ISSUES:-true}" != false ]; then
	follow issues --github-issues="$GITHUB_REPOSITORY"
elif [ -z "${INPUT_WEBHOOK:-}" ]; then
	follow summary --markdown >>"$GITHUB_STEP_SUMMARY"
fi
if [ -n "${INPUT_WEBHOOK:-}" ]; then
	follow webhook --webhook-env=INPUT_WEBHOOK
fi

case $status in
0) verdict=passed ;;
1) verdict=failed ;;
3) verdict=unknown ;;
*) verdict=error ;;
esac
echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
exit $status
