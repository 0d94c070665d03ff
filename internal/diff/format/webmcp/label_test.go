package webmcp_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/webmcp"
)

// A label that went to either control by chance would make a page change with every visit.
func TestALabelAroundTwoControlsIsForTheFirst(t *testing.T) {
	const page = `<form toolname="a"><label>Dates <input name="start"> <input name="end"></label></form>`
	const want = `"properties":{"end":{"type":"string"},"start":{"description":"Dates","type":"string"}}`
	for range 100 {
		got := string(formattest.Read(t, webmcp.Format{}, page).Capabilities[0].Definition)
		if !strings.Contains(got, want) {
			t.Fatalf("got %s, want it to have %s", got, want)
		}
	}
}
