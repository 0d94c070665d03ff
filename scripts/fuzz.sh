#!/bin/sh
# Runs each fuzz test for a duration. Go saves what fails under testdata/fuzz: commit it.
cd "$(dirname "$0")/.." || exit
status=0
for found in $(git grep -Eo '^func Fuzz\w+' -- '*_test.go' | sed 's/:func /:/'); do
	echo "$found"
	go test "./$(dirname "${found%:*}")" -run '^$' -fuzz "^${found#*:}\$" -fuzztime "$1" -fuzzminimizetime 2s || status=1
done
exit $status
