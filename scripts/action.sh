#!/bin/sh
# Runs "passport check" for action.yml, with the program as its argument. Inputs
# arrive as variables, so that none is ever read as shell.
set -u

"$1" check \
	--lockfile="${INPUT_LOCKFILE:-passport.lock.json}" \
	--policy="${INPUT_POLICY:-}" \
	--fail-on="${INPUT_FAIL_ON:-}" \
	--allow-exec="${INPUT_ALLOW_EXEC:-false}" \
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
