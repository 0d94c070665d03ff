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

func TestOnlyVersion2HasTheFactsOfOAuth(t *testing.T) {
	key := must(privatekey.Generate())
	changes := map[string]func(*receipt.Observation){
		"scopes":        func(o *receipt.Observation) { o.Observer.Scopes = []string{"read"} },
		"authorization": func(o *receipt.Observation) { o.Protocols[0].Authorization = new(surface.Authorization) },
	}
	for name, add := range changes {
		observation := observationIn(0)
		observation.Observer.Authenticated = true
		add(observation)
		if _, err := key.Sign(observation); err != nil {
			t.Errorf("%s in version 2: %v", name, err)
		}
		observation.Version = 1
		if _, err := key.Sign(observation); err == nil || !strings.Contains(err.Error(), "came with receipt_version 2") {
			t.Errorf("%s in version 1: got %v", name, err)
		}
	}

	anonymous := observationIn(0)
	changes["scopes"](anonymous)
	if _, err := key.Sign(anonymous); err == nil || !strings.Contains(err.Error(), "$.observer.scopes") {
		t.Errorf("scopes without credentials: got %v", err)
	}
}
