package budget_test

import (
	"testing"

	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/surface"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// inventory returns one with a single part, whose definitions come to some size.
func inventory(protocol surface.ProtocolName, declared, received int) *surface.Inventory {
	return &surface.Inventory{
		Parts:        []surface.Part{{ID: "part", Protocol: surface.Protocol{Name: protocol}, Received: received}},
		Capabilities: []surface.Capability{{Part: "part", Definition: make([]byte, declared)}},
	}
}

func TestOf(t *testing.T) {
	tests := map[string]struct {
		inventory  *surface.Inventory
		stored     int
		page       int
		comparison int
	}{
		"a small reply counts as 128 KiB":     {inventory("mcp", 10, 0), 0, 576 * kib, 192 * kib},
		"the inventory is paid for twice":     {inventory("mcp", 2*mib, 0), 3 * mib, 6 * mib, 2 * mib},
		"a document may have doubled":         {inventory("openapi", 4*mib, 0), 3 * mib, 6 * mib, 2 * mib},
		"what was received is not in the log": {inventory("openapi", 4*mib, 4*mib), 3 * mib, 6 * mib, 2 * mib},
		"something is always left":            {inventory("mcp", 10, 0), 5 * mib, 128 * kib, 43690},
	}
	for name, test := range tests {
		got := budget.Of(test.inventory, test.stored)
		if got != (budget.Budget{Page: test.page, Comparison: test.comparison}) {
			t.Errorf("%s: got %+v, want %d and %d", name, got, test.page, test.comparison)
		}
	}
}

func TestFits(t *testing.T) {
	escaped := inventory("mcp", 0, 0)
	escaped.Capabilities[0].DefinitionText = string(make([]byte, 8*mib))

	tests := map[string]struct {
		inventory *surface.Inventory
		largest   int // the largest stored size that fits
	}{
		"a small reply":           {inventory("mcp", 10, 0), 576 * kib},
		"a large reply":           {inventory("mcp", 2*mib, 0), 9 * mib},
		"a document that doubled": {inventory("openapi", 4*mib, 2*mib), 9 * mib},
		"a document with padding": {inventory("openapi", 2*mib, 30*mib), 9 * mib},
		"bytes that were escaped": {escaped, 9 * mib},
	}
	for name, test := range tests {
		if !budget.Fits(test.inventory, test.largest) || budget.Fits(test.inventory, test.largest+1) {
			t.Errorf("%s: the bound is not %d bytes", name, test.largest)
		}
	}
	if budget.Fits(inventory("openapi", 4*mib+1, 2*mib), 1) {
		t.Error("a document that more than doubled fits")
	}
}
