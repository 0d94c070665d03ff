package openapi_test

import (
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/openapi"
)

func TestASharedIDHidesNoAnchor(t *testing.T) {
	const document = `
openapi: 3.1.0
info: {title: a, version: '1'}
paths:
  /a: {post: {requestBody: {content: {application/json: {schema: {allOf: [{$ref: '#one'}, {$ref: '#two'}]}}}}}}
components:
  schemas:
    One: {$id: shared, $anchor: one}
    Two: {$id: shared, $anchor: two}`
	// The order in which schemas are visited differs from one reading to the next.
	for range 100 {
		operation := formattest.Read(t, openapi.Format{}, document).Capabilities[0]
		if !operation.Inventory.Complete {
			t.Fatalf("a reference was not resolved: %+v", operation.Inventory)
		}
	}
}
