package openapi

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// compareResponses compares the "responses" of an operation. A status there is a code such as "200",
// a range such as "2XX", or "default".
func (c *comparer) compareResponses(d format.Diff, f flow, before, after any) {
	responsesPath := []string{"responses"}
	old, current, ok := c.resolveChanged(d, responsesPath, before, after)
	if !ok {
		return
	}

	successes := successRanges(old)
	for _, status := range change.Names(old, current) {
		if isExtension(status) {
			c.compareMembers(d, responsesPath, object{status: old[status]}, object{status: current[status]})
			continue
		}
		isSuccess := slices.Contains(successes, rangeOf(status))
		c.compareStatus(d, f, status, isSuccess, old, current)

		// A status that one side lacks falls under its range there. A new failure may also have fallen
		// under the old default.
		oldStatus := firstPresent(old, status, rangeOf(status))
		if oldStatus == "" && !isSuccess {
			oldStatus = firstPresent(old, "default")
		}
		currentStatus := firstPresent(current, status, rangeOf(status))
		if oldStatus != "" && currentStatus != "" {
			path := format.Extend(responsesPath, status)
			c.compareResponse(d, f, path, old[oldStatus], current[currentStatus], oldStatus == currentStatus)
		}
	}
}

// rangeOf returns the range that a status is in, such as "2XX" for "201".
func rangeOf(status string) string {
	return fmt.Sprintf("%.1sXX", status)
}

// successRanges returns the ranges in which an operation succeeds. One that declares no status of
// 2XX succeeds with a redirect.
func successRanges(responses object) []string {
	for status := range responses {
		if rangeOf(status) == "2XX" {
			return []string{"2XX"}
		}
	}
	return []string{"2XX", "3XX"}
}

// compareStatus reports a status that only one side declares.
func (c *comparer) compareStatus(d format.Diff, f flow, status string, isSuccess bool, old, current object) {
	const code = change.CodeOpenAPIResponsesChanged
	_, had := old[status]
	_, has := current[status]
	if had == has {
		return
	}

	// A code may have become a range, or a range may have become codes.
	mayRemain := current[rangeOf(status)] != nil || status == rangeOf(status)
	var found *change.Change
	switch {
	case isSuccess && had && !mayRemain:
		found = d.Add(code, f.class(change.Breaking), change.ReasonSuccessResponseRemoved,
			"it no longer answers with a status of success that it did")
	case isSuccess:
		found = d.Add(code, change.Indeterminate, change.ReasonSuccessResponsesChanged,
			"it may answer with another status of success")
	default:
		found = d.Add(code, f.class(change.NonBreaking), change.ReasonOtherResponsesChanged,
			"a response other than success was "+addedOrRemoved(has))
	}
	c.markNewText(found.At("responses", status), current[status], responseKind)
}

// compareResponse compares two responses. If they stand under different statuses, their words are
// bound to differ, so only their headers are compared, and their content if both declare any.
func (c *comparer) compareResponse(d format.Diff, f flow, path []string, before, after any, sameStatus bool) {
	old, current, ok := c.resolveChanged(d, path, before, after)
	if !ok {
		return
	}
	path = sharedPath(path, before, after)
	if sameStatus {
		c.compareMembers(d, path, old, current, "content", "headers")
	}
	bothHaveContent := old["content"] != nil && current["content"] != nil
	if sameStatus || bothHaveContent {
		c.compareContent(d, f, change.CodeOpenAPIResponsesChanged, path, old["content"], current["content"])
	}
	c.compareHeaders(d, f, format.Extend(path, "headers"), old["headers"], current["headers"])
}
