#!/bin/sh
# Written by passport. "passport ci workflows" writes it anew.
# Keeps a follower's folder from one job to the next, in a branch of the repository that is checked out.
# It leaves the checkout's own files, index and branch alone.
#
#   state.sh restore BRANCH DIR
#   state.sh save BRANCH DIR
set -eu
ref=refs/heads/$2
mkdir -p "$3"
dir=$(cd "$3" && pwd)
git_dir=$(git rev-parse --absolute-git-dir)

state_git() {
	GIT_INDEX_FILE=$dir.index git -C "$dir" --git-dir="$git_dir" --work-tree=. \
		-c user.name=passport -c user.email=passport@localhost -c core.sparseCheckout=false "$@"
}

restore() {
	# Only a branch that is known to be absent makes a first look. Any other failure would lose changes.
	listed=$(git ls-remote origin "$ref")
	if [ -n "$listed" ]; then
		git fetch --quiet origin "$ref"
		parent=$(git rev-parse FETCH_HEAD)
	else
		parent=$(state_git commit-tree -m "Begin to follow" "$(state_git write-tree)")
	fi
	# What was told would be told again, if the state could not be kept afterwards.
	if ! git push --quiet --dry-run origin "$parent:$ref"; then
		echo "::error::The follower cannot push to $ref. Give the job contents: write, and let the checkout keep its credentials."
		exit 1
	fi
	state_git read-tree --reset -u "$parent"
	echo "$parent" >"$dir.parent"
}

save() {
	parent=$(cat "$dir.parent")
	rm -f "$dir"/*.lock "$dir"/.passport-*
	state_git add --all --force
	tree=$(state_git write-tree)
	if [ "$tree" = "$(git rev-parse "$parent^{tree}")" ]; then
		return
	fi
	commit=$(state_git commit-tree -p "$parent" -m "Remember what was told" "$tree")
	for wait in 2 10; do
		if git push --quiet origin "$commit:$ref"; then
			return
		fi
		sleep "$wait"
	done
	git push --quiet origin "$commit:$ref"
}

case $1 in
restore) restore ;;
save) save ;;
*) exit 2 ;;
esac
