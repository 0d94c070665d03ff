// Package site renders a verified log as static files.
//
// A site is a pure function of the registry's [Inputs] and this program's
// version. Nothing here reads a key, the network, the clock or git, so anyone
// can rebuild a site and get the same bytes.
package site

import (
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
)

// Dir is where a registry's site goes unless another place is named.
const Dir = "site"

// Inputs are the folders of a registry that its site follows from.
var Inputs = []string{content.Dir, store.Dir, store.KeysDir, templatesDir}

// Edited are those of the Inputs whose files may change.
var Edited = []string{content.Dir, store.KeysDir, templatesDir}

// Fixed paths in a site. The key set is there twice since hosts drop dot-folders.
const (
	BuildFile     = "build.json"
	IndexFile     = "index.json"
	JWKSFile      = "jwks.json"
	WellKnownJWKS = ".well-known/mostlyno-jwks.json"
	NoJekyllFile  = ".nojekyll"
)

// MaxListSize bounds [BuildFile] and [IndexFile] for those who read them.
const MaxListSize = 64 << 20

// A Build is the content of [BuildFile].
type Build struct {
	Generator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"generator"`
	Issuer     string         `json:"issuer"`
	TreeSize   int64          `json:"tree_size"`
	Checkpoint canon.Optional `json:"checkpoint"`
	// Files has the SHA-256 of every other file.
	Files map[string]string `json:"files"`
}

// Built describes a rendered site to its operator.
type Built struct {
	Dir      string   `json:"dir"`
	Files    int      `json:"files"`
	Bytes    int64    `json:"bytes"`
	Subjects int      `json:"subjects"`
	TreeSize int64    `json:"tree_size"`
	Unsealed int64    `json:"unsealed"`
	Warnings []string `json:"warnings"`
	// LeftOut has the fault of each subject's prose that is not shown. The warnings repeat them.
	LeftOut []error `json:"-"`
}

// A Site is a registry that is ready to render.
type Site struct {
	fsys   fs.FS
	config *content.Config
	ledger *ledger.Ledger
}

// Load verifies the registry in fsys.
func Load(fsys fs.FS) (*Site, error) {
	config, err := content.ReadConfig(fsys)
	if err != nil {
		return nil, err
	}
	l, err := store.Load(fsys)
	if err != nil {
		return nil, err
	}
	return New(fsys, config, l), config.CheckIssuer(l.Issuer)
}

// New is [Load] for a caller that has verified the log already.
func New(fsys fs.FS, config *content.Config, l *ledger.Ledger) *Site { return &Site{fsys, config, l} }
