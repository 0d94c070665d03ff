// Package sitedata makes the files of a site that are for programs. They follow from the log
// alone, so a build writes them, an audit makes them again to compare, and the API makes the one
// that it is asked for.
//
//	index.json                          every subject and its state
//	jwks.json, .well-known/…            the registry's public keys
//	schemas/…                           the JSON Schemas for engines
//	e/SLUG/…                            a subject's passport, receipts, changes and trust bundles
//	log/index.json                      the names of the four kinds of pack
//	log/epochs/NNNNNN-DIGEST.json       packs of epochs, with their leaves, heads and anchors
//	log/receipts/NNNNNN-DIGEST.json     packs of receipts, with their anchors
//	log/snapshots/NNNNNN-DIGEST.json    packs of the records of snapshots
//	log/common/NNNNNN-DIGEST.json       packs of key events and rounds again, with the rounds' lists
//	log/checkpoint, log/tile/…          the tree, as in c2sp.org/tlog-tiles
//	objects/HH/HASH.json                evidence, by hash
//
// A pack is a JSON array with one element on each line. Its name changes with its content, so a
// cache can be out of date but cannot mix two deployments unnoticed. The name proves nothing: what
// a pack holds is checked by signature. [PackIndex.Source] reads a log back from its packs.
package sitedata

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/site/output"
)

// These are the fixed paths in a site. The key set is there twice because some hosts drop folders
// whose names begin with a dot.
const (
	IndexFile         = "index.json"
	JWKSFile          = "jwks.json"
	WellKnownJWKSFile = ".well-known/mostlyno-jwks.json"
	LogDir            = "log"
	PackIndexFile     = LogDir + "/index.json"
	CheckpointFile    = LogDir + "/checkpoint"
)

// MaxIndexSize is the most that a reader accepts of [IndexFile].
const MaxIndexSize = 64 << 20

const maxSchemaSize = 256 << 10

// ObjectPath returns the path at which a site serves the object with this hash.
func ObjectPath(hash string) string {
	return "objects/" + hash[:2] + "/" + hash + ".json"
}

// ObjectFile returns the file of the object with this hash.
func ObjectFile(l *ledger.Ledger, hash string) output.File {
	return output.File{
		Name: ObjectPath(hash),
		Make: func() ([]byte, error) { return l.Object(hash) },
	}
}

// WriteKeysAndSchemas writes the key set, under both of its names, and the schemas for engines.
func WriteKeysAndSchemas(l *ledger.Ledger, write output.Func) error {
	jwks, err := l.Keys.JWKS(l.Origin())
	if err != nil {
		return err
	}
	for _, name := range []string{JWKSFile, WellKnownJWKSFile} {
		if err := write(name, jwks); err != nil {
			return err
		}
	}

	schemas, err := fs.Glob(engine.Schemas, "schemas/*.json")
	if err != nil {
		return err
	}
	for _, name := range schemas {
		schema, err := text.ReadFS(engine.Schemas, name, maxSchemaSize)
		if err != nil {
			return err
		}
		if err := write(name, schema); err != nil {
			return err
		}
	}
	return nil
}

// ReadFile returns one file as a build would write it, without a build. It can make the key set,
// a tile, and any of a subject's [Subject.Files]. It may be called from several goroutines.
func ReadFile(l *ledger.Ledger, name string) ([]byte, error) {
	if name == JWKSFile {
		return l.Keys.JWKS(l.Origin())
	}
	if tilePath, ok := strings.CutPrefix(name, LogDir+"/"); ok {
		if tile, ok := l.Tree.Tile(tilePath, l.SealedSize()); ok {
			return tile, nil
		}
	}
	slug := subjectOfPath(name)
	if slug != "" && l.Has(slug) {
		for file := range NewSubject(l, slug).Files() {
			if file.Name == name {
				return file.Make()
			}
		}
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

// subjectOfPath returns the slug in a path of the form e/SLUG/FILE, or "" for any other path.
func subjectOfPath(name string) string {
	parts := strings.Split(name, "/")
	if len(parts) < 3 || parts[0] != "e" {
		return ""
	}
	return parts[1]
}
