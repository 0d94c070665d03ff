package site

import (
	"fmt"
	"io/fs"
	"iter"
	"strings"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/pack"
)

// A Make returns the content of one file.
type Make func() ([]byte, error)

// A File is one that can be made when it is wanted.
type File struct {
	Name string
	Make Make
	from basis
}

func jsonOf[T any](value func() (T, error)) Make {
	return func() ([]byte, error) {
		v, err := value()
		if err != nil {
			return nil, err
		}
		return formatData(v)
	}
}

// Data yields the files that a site has for programs about one subject. They follow
// from the log alone. A build writes them all, an audit compares them, and the API
// makes the one that it is asked for. Their Makes are for one goroutine.
func Data(l *ledger.Ledger, slug string) iter.Seq[File] { return dossierOf(l, slug).files }

// A dossier works out once what a subject's files and its page both need.
type dossier struct {
	*ledger.Composer
	slug     string
	passport func() (*passport.Passport, error)
}

func dossierOf(l *ledger.Ledger, slug string) dossier {
	return dossier{l.Composer(slug), slug, sync.OnceValues(func() (*passport.Passport, error) { return l.Passport(slug) })}
}

func (d dossier) files(yield func(File) bool) {
	if !yield(File{Name: passport.File(d.slug), Make: jsonOf(d.passport)}) || d.Withdrawn(d.slug) {
		return
	}
	for _, c := range changesOf(d.Ledger, d.slug) {
		if !yield(File{ChangeFile(c.Receipt), jsonOf(c.load), changeBasis(c)}) {
			return
		}
	}
	trustData(d.Composer, d.slug, yield)
}

func trustData(c *ledger.Composer, slug string, yield func(File) bool) {
	var last struct { // the newest is asked for under three names
		of         *ledger.Snapshot
		file       []byte
		credential string
	}
	bundle := func(s *ledger.Snapshot) Make {
		return func() ([]byte, error) {
			if s == last.of {
				return last.file, nil
			}
			b, err := c.Bundle(s)
			if err != nil {
				return nil, err
			}
			if last.file, err = canon.Format(b); err == nil {
				last.of, last.credential = s, b.Credential
			}
			return last.file, err
		}
	}
	for _, s := range c.Snapshots(slug) {
		if !yield(File{snapshot.File(slug, s.ID), bundle(s), bundleBasis(c.Ledger, s)}) {
			return
		}
	}
	if s := c.Newest(); s != nil {
		for offset := int64(0); offset < int64(len(c.Events(s))); offset += snapshot.PageSize {
			if !yield(File{snapshot.PageFile(slug, offset), jsonOf(func() (any, error) { return c.Page(s, offset), nil }), bundleBasis(c.Ledger, s)}) {
				return
			}
		}
	}
	current, err := c.Current()
	if err != nil {
		code, message := problem.CodeOf(err)
		refusal := snapshot.Refusal{Error: snapshot.Reason{Code: code, Message: message}}
		yield(File{Name: snapshot.BundleFile(slug), Make: func() ([]byte, error) { return canon.Format(refusal) }})
		return
	}
	credential := func() ([]byte, error) {
		_, err := bundle(current)()
		return []byte(last.credential), err
	}
	if from := bundleBasis(c.Ledger, current); yield(File{snapshot.BundleFile(slug), bundle(current), from}) {
		yield(File{snapshot.CredentialFile(slug), credential, from})
	}
}

// ReadData returns one file as a build would write it, without a build: the key set,
// a tile, or any of [Data]. It may be called from several goroutines.
func ReadData(l *ledger.Ledger, name string) ([]byte, error) {
	switch parts := strings.Split(name, "/"); {
	case name == JWKSFile:
		return l.Keys.JWKS(l.Origin())
	case parts[0] == pack.Dir:
		if data, found := l.Tree.Tile(strings.TrimPrefix(name, pack.Dir+"/"), l.SealedSize()); found {
			return data, nil
		}
	case len(parts) > 2 && parts[0] == "e" && parts[1] != "" && len(l.History(parts[1])) > 0:
		for f := range Data(l, parts[1]) {
			if f.Name == name {
				return f.Make()
			}
		}
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}
