//go:build interop

package interop

import (
	"regexp"
	"slices"
	"strings"
)

var equality = regexp.MustCompile(`^(\S+) ([=!]=) '(.*)'$`)

// holds evaluates the "if" of a job or a step, which may join comparisons and status functions with &&.
// Unless it has such a function, it holds only if all before it succeeded.
func (r *runner) holds(condition string, allSucceeded bool, vars variables) bool {
	condition = strings.TrimSuffix(strings.TrimPrefix(condition, "${{ "), " }}")
	terms := strings.Split(condition, " && ")
	isStatusFunction := func(term string) bool { return term == "always()" || term == "!cancelled()" }
	if !allSucceeded && !slices.ContainsFunc(terms, isStatusFunction) {
		return false
	}
	for _, term := range terms {
		if term == "" || isStatusFunction(term) {
			continue
		}
		match := equality.FindStringSubmatch(term)
		if match == nil {
			r.t.Fatalf("the runner cannot evaluate %q", term)
		}
		isEqual := r.expand("${{ "+match[1]+" }}", vars) == match[3]
		if isEqual != (match[2] == "==") {
			return false
		}
	}
	return true
}
