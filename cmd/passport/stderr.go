package main

import (
	"strings"

	"github.com/passport/passport/internal/diff/report"
)

// printStderr shows the end of a failed command's standard error. It goes only to our own standard
// error, which no file that we write includes.
func printStderr(name, stderr string) {
	if stderr == "" {
		return
	}
	notef("%s: its standard error ended with:", report.Plain(name))
	for line := range strings.SplitSeq(stderr, "\n") {
		notef("%s: | %s", report.Plain(name), report.Plain(strings.ReplaceAll(line, "\t", "    ")))
	}
}
