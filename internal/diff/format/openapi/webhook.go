package openapi

import (
	"maps"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// webhookExtension is where documents of 3.0, which has no "webhooks", keep theirs.
const webhookExtension = "x-webhooks"

// liftWebhooks makes webhooks of those in the extension, and returns a section that lists them. It
// returns nil if there are none, or if the extension is something else.
//
// This is a rule of comparing and not of reading, so it has no bearing on a fingerprint.
func (d *document) liftWebhooks() *surface.Section {
	extension := objectAt(d.root, webhookExtension)
	if len(extension) == 0 || d.root["webhooks"] != nil {
		return nil
	}
	d.root["webhooks"] = maps.Clone(extension)
	reading := new(format.Reading)
	r := newOperationReader(d, referencesIn(extension, position{isMap: true}))
	if err := r.readList(reading, surface.Webhook); err != nil || len(reading.Capabilities) == 0 {
		delete(d.root, "webhooks")
		return nil
	}
	r.removeOperations()
	delete(d.root, webhookExtension)
	return &reading.Section
}
