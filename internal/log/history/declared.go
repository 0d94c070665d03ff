package history

import (
	"encoding/json"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
)

// A service chooses its own versions, so a longer text or a further one is passed over.
const (
	maxVersionLength = 128
	maxVersions      = 16
)

// DeclaredVersions returns, by inventory_hash, the [VersionsOf] each inventory of a service.
func DeclaredVersions(l *ledger.Ledger, slug string) (map[string][]string, error) {
	declared := map[string][]string{}
	for _, entry := range AllObservations(l, slug) {
		observation := entry.Observed()
		hash := string(observation.InventoryHash)
		_, isRead := declared[hash]
		if isRead || !observation.HasInventory() {
			continue
		}
		data, err := l.Inventory(observation)
		if err != nil {
			return nil, err
		}
		var inventory struct {
			Parts []surface.Part `json:"parts"`
		}
		if err := canon.Extract(data, &inventory); err != nil {
			return nil, err
		}
		declared[hash] = VersionsOf(inventory.Parts)
	}
	return declared, nil
}

// VersionsOf returns the versions that the parts of a service declare for themselves.
func VersionsOf(parts []surface.Part) []string {
	var versions []string
	for _, part := range parts {
		version := versionOf(part)
		isUsable := version != "" && len(version) <= maxVersionLength
		if isUsable && len(versions) < maxVersions && !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

func versionOf(part surface.Part) string {
	identity := part.Document.Decoded()
	if part.Name == surface.MCP {
		identity = part.Server.Identity.Decoded()
	}
	// OpenAPI keeps its version under "info", and the other formats at the top.
	for _, path := range [][]string{{"info", "version"}, {"version"}} {
		value, _ := schematree.At(identity, path...)
		switch value := value.(type) {
		case string:
			return value
		case json.Number: // YAML reads a version such as 1.0 as a number.
			return string(value)
		}
	}
	return ""
}
