package receipt

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// An Observation is the record of what a service showed at one time. The bulk of it is in
// objects. A later look that sees the same is confirmed by a [Round], and needs no receipt of its own.
type Observation struct {
	Header
	Target surface.Target `json:"target"`
	surface.Outline
	Fingerprint surface.Fingerprint `json:"fingerprint"`
	// InventoryHash is the hash of a [surface.Inventory]. It is null if the outline says all, or if
	// Bounded is set.
	InventoryHash canon.Optional `json:"inventory_hash"`
	// Comparison is with what was last known, under the rules of that day.
	Comparison change.Summary `json:"comparison"`
	// ComparedWith is the newest receipt that the comparison drew on.
	ComparedWith canon.Optional `json:"compared_with"`
	// ChangesHash names the whole [change.Comparison], if anything changed.
	ChangesHash canon.Optional `json:"changes_hash"`

	// The members below came with version 2.

	// InventoryObjects is set if the inventory is stored as deltas; see [Observation.InventoryChain].
	InventoryObjects []string `json:"inventory_objects,omitzero"`
	// MovedFrom is set on the first observation of a new target. It is the target before. Nothing is
	// compared across a move, since the new target may be another service altogether.
	MovedFrom *surface.Target `json:"moved_from,omitzero"`
	// Bounded is set if the service answered, but had used up its share of the registry's storage.
	// Its inventory is then not stored, and its changes are cut short. The rest is as it would be.
	Bounded *Bound `json:"bounded,omitzero"`
	// Package and Release are set if the target is a package.
	Package *surface.Package `json:"package,omitzero"`
	Release *Release         `json:"release,omitzero"`
}

// A Bound is how many bytes of objects one subject may add within some days.
type Bound struct {
	LimitBytes int64 `json:"limit_bytes"`
	WindowDays int   `json:"window_days"`
}

// Observed returns a receipt's observation, or nil if it is of another type.
func (r *Receipt) Observed() *Observation {
	observation, _ := r.Body.(*Observation)
	return observation
}

// IsOf reports whether the observation is of a target. The URL or the command decides that, since a
// target's other members follow from them. For a package, so does how it is started.
func (o *Observation) IsOf(target surface.Target) bool {
	ours := o.Target
	sameAddress := ours.InputURL == target.InputURL && slices.Equal(ours.Command, target.Command)
	sameProgram := ours.Bin == target.Bin && slices.Equal(ours.Args, target.Args)
	return sameAddress && sameProgram && maps.Equal(ours.Env, target.Env) && ours.Network == target.Network
}

// HasInventory reports whether an inventory is stored for the observation.
func (o *Observation) HasInventory() bool {
	return o.InventoryHash != ""
}

// Objects returns the hashes of the objects that hold the inventory, the changes and the lock.
func (o *Observation) Objects() []string {
	objects := slices.Clone(o.InventoryChain())
	if o.ChangesHash != "" {
		objects = append(objects, string(o.ChangesHash))
	}
	if o.Package != nil && o.Package.LockHash != "" {
		objects = append(objects, string(o.Package.LockHash))
	}
	return objects
}

func (o *Observation) check() error {
	changed := o.Comparison.State == "changed"
	switch {
	case len(o.Protocols) == 0:
		return errors.New("$.protocols: missing")
	case o.answered() != (o.HasInventory() || o.Bounded != nil):
		return errors.New("$.inventory_hash: there is one if, and only if, the service answered")
	case changed != (o.ChangesHash != ""):
		return errors.New("$.changes_hash: there is one if, and only if, something changed")
	case o.Version == 1:
		return o.checkVersion1()
	}
	return o.checkVersion2()
}

// answered is the frozen form of [surface.Outline.HasInventory].
func (o *Observation) answered() bool {
	return o.Conclusive && (len(o.Protocols) > 1 || o.Protocols[0].Access == "open")
}

func (o *Observation) checkVersion1() error {
	hasLaunch := o.Target.Bin != "" || o.Target.Args != nil || o.Target.Env != nil || o.Target.Network
	hasPackage := hasLaunch || o.Package != nil || o.Release != nil
	hasAuthorization := func(protocol surface.Protocol) bool { return protocol.Authorization != nil }
	hasOAuth := o.Observer.Scopes != nil || slices.ContainsFunc(o.Protocols, hasAuthorization)
	if o.InventoryObjects != nil || o.MovedFrom != nil || o.Bounded != nil || hasPackage || hasOAuth {
		return errors.New("it has a member that came with receipt_version 2")
	}
	return nil
}

func (o *Observation) checkVersion2() error {
	if o.InventoryObjects != nil {
		count := len(o.InventoryObjects)
		if count < 2 || count > MaxInventoryObjects || !canon.IsHash(string(o.InventoryHash)) {
			return fmt.Errorf("$.inventory_objects: want from 2 to %d hashes, beside an inventory_hash", MaxInventoryObjects)
		}
	}
	if o.Bounded != nil && o.HasInventory() {
		return errors.New("$.bounded: a bounded observation has no inventory_hash")
	}
	if o.MovedFrom != nil && o.ChangesHash != "" {
		return errors.New("$.moved_from: nothing is compared across a move")
	}
	if len(o.Observer.Scopes) > 0 && !o.Observer.Authenticated {
		return errors.New("$.observer.scopes: an observer without credentials has none")
	}
	return o.checkPackage()
}
