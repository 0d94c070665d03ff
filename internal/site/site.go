// Package site renders a verified log as static files.
//
// A site is a pure function of the registry's [Inputs] and this program's
// version. Nothing here reads a key, the network, the clock or git, so anyone
// can rebuild a site and get the same bytes.
package site

import (
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/engine"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/pack"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/store"
	"github.com/passport/passport/internal/text"
	"github.com/passport/passport/internal/version"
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

// PassportFile returns the path of a subject's passport.json.
func PassportFile(slug string) string { return "e/" + slug + "/passport.json" }

// MaxListSize bounds [BuildFile] and [IndexFile] for those who read them.
const MaxListSize = 64 << 20

// A Build is the content of [BuildFile].
type Build struct {
	Generator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"generator"`
	Issuer     string           `json:"issuer"`
	TreeSize   int64            `json:"tree_size"`
	Checkpoint receipt.Optional `json:"checkpoint"`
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

// A renderer is the state of one call of [Site.Render].
type renderer struct {
	*Site
	out    pack.Emit
	theme  *theme
	pages  []prosePage
	hashes map[string]string
	built  Built
}

// Render passes each file of the site to emit, [BuildFile] last.
func (s *Site) Render(emit pack.Emit) (*Built, error) {
	l := s.ledger
	r := &renderer{Site: s, out: emit, hashes: map[string]string{}}
	r.built = Built{Subjects: len(l.Subjects()), TreeSize: l.SealedSize(), Unsealed: l.Unsealed(), Warnings: Unrecorded(s.fsys, l)}
	for _, step := range []func() error{r.loadTheme, r.loadProse, r.subjects, r.index, r.prose, r.log, r.fixedFiles, r.static, r.buildFile} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &r.built, nil
}

func (r *renderer) emit(name string, data []byte) error {
	r.hashes[name] = canon.Hash(data)
	r.built.Files++
	r.built.Bytes += int64(len(data))
	return r.out(name, data)
}

func (r *renderer) emitJSON(name string, v any) error {
	data, err := canon.Format(v)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return r.emit(name, data)
}

func (r *renderer) fixedFiles() error {
	jwks, err := r.ledger.Keys.JWKS(r.ledger.Origin())
	if err != nil {
		return err
	}
	files := map[string][]byte{JWKSFile: jwks, WellKnownJWKS: jwks, NoJekyllFile: nil, styleSheet: r.theme.style}
	schemas, err := fs.Glob(engine.Schemas, "schemas/*.json")
	if err != nil {
		return err
	}
	for _, name := range schemas {
		if files[name], err = text.ReadFS(engine.Schemas, name, maxTemplateSize); err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := r.emit(name, data); err != nil {
			return err
		}
	}
	return r.page("404.html", "notfound.html", "Not found", nil)
}

func (r *renderer) buildFile() error {
	b := Build{Issuer: r.ledger.Issuer, TreeSize: r.ledger.SealedSize(), Checkpoint: r.ledger.Checkpoint(), Files: r.hashes}
	b.Generator.Name, b.Generator.Version = "passport", version.Number
	return r.emitJSON(BuildFile, b)
}
