// Package engine is the rules of MostlyNo Engine Passport 1.0 as this project
// reads them: what a manifest may declare, what an answer must hold, and which
// tier a session earns. It does no I/O; package exam talks to engines.
package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// MaxManifestSize is the specification's limit, in bytes of UTF-8.
const MaxManifestSize = 32768

// SelfDeclared labels everything that comes from a manifest.
const SelfDeclared = "SELF_DECLARED"

// Markets are those that a manifest or a benchmark may name.
var Markets = []string{"US", "EU", "UK", "JP", "KR", "CA", "AU", "OTHER"}

// forbidden has the capabilities that no engine may offer.
var forbidden = []string{
	"place_order", "cancel_order", "read_broker_account", "read_private_portfolio",
	"withdraw_funds", "execute_shell", "arbitrary_file_read", "network_proxy",
}

// forbiddenName returns the forbidden capability that a tool's name spells,
// with or without a prefix such as "engine.", or "" if it spells none.
func forbiddenName(tool string) string {
	name := tool[strings.LastIndexAny(tool, "./")+1:]
	if slices.Contains(forbidden, name) {
		return name
	}
	return ""
}

// A Manifest is what an engine says about itself.
type Manifest struct {
	Canonical []byte `json:"-"`

	Engine struct {
		Slug          string `json:"slug"`
		Name          string `json:"name"`
		Description   string `json:"description"`
		Version       string `json:"version"`
		VersionSource struct {
			Repository string `json:"repository"`
			Commit     string `json:"commit"`
		} `json:"version_source"`
	} `json:"engine"`
	Owner struct {
		DisplayName   string   `json:"display_name"`
		GitHubLogin   string   `json:"github_login"`
		PublicContact string   `json:"public_contact"`
		BuiltWithAI   bool     `json:"built_with_ai"`
		AIStack       []string `json:"ai_stack"`
	} `json:"owner"`
	Strategy struct {
		Families []string `json:"families"`
		Markets  []string `json:"markets"`
		Horizons []string `json:"horizons"`
		Sectors  []string `json:"sectors"`
		Universe string   `json:"universe"`
	} `json:"strategy"`
	Protocol struct {
		Authentication string `json:"authentication"`
	} `json:"protocol"`
	Capabilities struct {
		Tools []string `json:"tools"`
	} `json:"capabilities"`
	Permissions struct {
		Reads []string `json:"reads"`
	} `json:"permissions"`
	Contract Contract `json:"decision_contract"`
}

// A Contract is a manifest's promise about the engine's answers.
type Contract struct {
	Decisions             []string `json:"decisions"`
	OutputSchema          string   `json:"output_schema"`
	DataAsOfRequired      bool     `json:"data_as_of_required"`
	EngineVersionRequired bool     `json:"engine_version_required"`
}

// ParseManifest checks a manifest that someone wrote against every rule. If
// the JSON is readable but breaks rules, the error wraps [Faults] with them all.
func ParseManifest(data []byte) (*Manifest, error) {
	duplicates, err := canon.Duplicates(data)
	if err != nil {
		return nil, err
	}
	// Unlike canon, the standard decoder tolerates duplicates, which lets
	// them be reported together with the other faults.
	var doc any
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, errors.New("a number is out of range; a manifest holds no numbers")
	}
	faults := manifestSchema().check(doc)
	for _, path := range duplicates {
		faults = append(faults, Fault{Path: path, Message: "duplicate key; keep one"})
	}
	faults = faults.sorted()
	if len(faults) > 0 {
		return nil, fmt.Errorf("%s:%w", text.Count(len(faults), "fault"), faults)
	}
	return RecordedManifest(data)
}

// RecordedManifest reads a manifest that a receipt refers to. The rules are
// not applied again: those of the day it was recorded are the ones that count.
func RecordedManifest(data []byte) (*Manifest, error) {
	canonical, err := canon.Transform(data)
	if err != nil {
		return nil, err
	}
	m := new(Manifest)
	if err := canon.Extract(canonical, m); err != nil {
		return nil, err
	}
	if len(m.Strategy.Markets) == 0 {
		return nil, errors.New("$.strategy.markets: no market is declared")
	}
	m.Canonical = canonical
	return m, nil
}

// Hash returns the hash of the manifest's canonical form, by which receipts name it.
func (m *Manifest) Hash() string { return canon.Hash(m.Canonical) }
