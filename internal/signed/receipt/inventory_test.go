package receipt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/receipt"
)

// observationIn returns an observation whose inventory is stored in some number of objects.
func observationIn(objects int) *receipt.Observation {
	observation := &receipt.Observation{
		Header: receipt.Header{
			Type:       receipt.TypeObservation,
			Version:    2,
			Issuer:     "https://registry.example",
			ObservedAt: "2026-12-25T00:00:00.000Z",
			Subject:    "alpha",
		},
		Outline: surface.Outline{
			Status:     surface.Valid,
			Conclusive: true,
			Protocols:  []surface.Protocol{{Name: surface.MCP, Status: surface.Valid, Access: surface.Open}},
		},
		InventoryHash: canon.Optional(canon.Hash([]byte("inventory"))),
		Comparison:    change.Summary{State: change.Baseline},
	}
	for i := range objects {
		observation.InventoryObjects = append(observation.InventoryObjects, canon.Hash(fmt.Append(nil, i)))
	}
	return observation
}

// Sign opens the envelope that it makes, so it refuses what a reader would.
func TestAnInventoryInTooManyObjectsIsRefused(t *testing.T) {
	key := must(privatekey.Generate())
	_, err := key.Sign(observationIn(receipt.MaxInventoryObjects))
	if err != nil {
		t.Fatalf("at the limit: %v", err)
	}
	_, err = key.Sign(observationIn(receipt.MaxInventoryObjects + 1))
	if err == nil || !strings.Contains(err.Error(), "$.inventory_objects") {
		t.Errorf("over the limit: got %v", err)
	}
}
