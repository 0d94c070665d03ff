// Package site renders a verified log as static files.
//
// A site is a pure function of the registry's [Inputs] and this program's version. Nothing here
// reads a private key, the network, the clock or git, so anyone can rebuild a site and get the
// same bytes.
//
// This package runs a build, and adds the files that are for the host and the operator's own
// static files. The packages below it do the rest:
//
//   - sitedata makes the files for programs, which follow from the log alone.
//   - pages makes the HTML pages, feeds and badges. Its package comment says how to add a page.
//   - output writes the files, and replaces the folder of the last build.
//   - fetch reads a published site back, from a folder or over HTTP.
package site

import (
	"io/fs"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/site/pages"
)

// Dir is the folder that a registry's site is written to, unless another is named.
const Dir = "site"

// Inputs are the folders of a registry that its site is built from.
var Inputs = []string{content.Dir, store.Dir, store.KeysDir, pages.TemplatesDir}

// EditableInputs are the [Inputs] whose files may change. The log is only ever added to.
var EditableInputs = []string{content.Dir, store.KeysDir, pages.TemplatesDir}

// A Site is a registry that is ready to render.
type Site struct {
	fsys   fs.FS
	config *content.Config
	ledger *ledger.Ledger
}

// Load reads and verifies the registry in fsys.
func Load(fsys fs.FS) (*Site, error) {
	config, err := content.ReadConfig(fsys)
	if err != nil {
		return nil, err
	}
	l, err := store.Load(fsys)
	if err != nil {
		return nil, err
	}
	if err := config.CheckIssuer(l.Issuer); err != nil {
		return nil, err
	}
	return New(fsys, config, l), nil
}

// New is like [Load], for a caller that has already verified the log.
func New(fsys fs.FS, config *content.Config, l *ledger.Ledger) *Site {
	return &Site{fsys: fsys, config: config, ledger: l}
}
