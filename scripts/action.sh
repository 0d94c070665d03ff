#!/bin/sh
# Runs "passport check" for action.yml, with the program as its argument. Inputs
# arrive as variables, so that none is ever read as shell.
set -u
lockfile=${INPUT_LOCKFILE:-passport.lock.json}

# Once the author of a pull request has locked again, the check passes. Its reviewer
# still needs to see what was accepted.
if [ -n "${BASE_COMMIT:-}" ]; then
	git cat-file -e "$BASE_COMMIT" 2>/dev/null || git fetch --quiet --depth=1 origin "$BASE_COMMIT"
	base=$BASE_COMMIT:./$lockfile
	{
		printf '## What this pull request changes in the lockfile\n\n'
		if git cat-file -e "$base" 2>/dev/null; then
			"$1" diff --markdown --fail-on=never -- "$base" "$lockfile" || echo "Not all of it could be compared."
		else
			echo "No lockfile of the base branch was found to compare it with."
		fi
		echo
	} >>"$GITHUB_STEP_SUMMARY"
fi

"$1" check \
	--lockfile="$lockfile" \
	--policy="${INPUT_POLICY:-}" \
	--fail-on="${INPUT_FAIL_ON:-}" \
	--allow-exec="${INPUT_ALLOW_EXEC:-false}" \
	--allow-network="${INPUT_ALLOW_NETWORK:-false}" \
	--allow-private="${INPUT_ALLOW_PRIVATE:-false}" \
	--sarif="${INPUT_SARIF:-}"
status=$?

case $status in
0) verdict=passed ;;
1) verdict=failed ;;
3) verdict=unknown ;;
*) verdict=error ;;
esac
echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
exit $status
