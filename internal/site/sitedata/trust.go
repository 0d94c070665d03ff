package sitedata

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/output"
)

// trustFiles returns a bundle for each of the subject's snapshots, the pages of proofs for the
// newest, and the files of the current one.
func (s *Subject) trustFiles() []output.File {
	var files []output.File
	for _, snap := range s.ledger.Snapshots(s.Slug) {
		files = append(files, s.bundleFile(snapshot.File(s.Slug, snap.ID), snap))
	}
	files = append(files, s.proofPages()...)
	return append(files, s.currentFiles()...)
}

func (s *Subject) proofPages() []output.File {
	newest := s.Composer.Newest()
	if newest == nil {
		return nil
	}
	var files []output.File
	events := int64(len(s.Composer.Events(newest)))
	for offset := int64(0); offset < events; offset += snapshot.PageSize {
		files = append(files, output.File{
			Name: snapshot.PageFile(s.Slug, offset),
			Make: func() ([]byte, error) { return canon.Format(s.Composer.Page(newest, offset)) },
		})
	}
	return files
}

// currentFiles returns the current bundle and its credential. If no snapshot is current, the
// bundle's file says why, and there is no credential.
func (s *Subject) currentFiles() []output.File {
	current, err := s.Composer.Current()
	if err != nil {
		code, message := problem.CodeOf(err)
		refusal := snapshot.Refusal{Error: snapshot.Reason{Code: code, Message: message}}
		return []output.File{{
			Name: snapshot.BundleFile(s.Slug),
			Make: func() ([]byte, error) { return canon.Format(refusal) },
		}}
	}

	credential := output.File{
		Name: snapshot.CredentialFile(s.Slug),
		Make: func() ([]byte, error) {
			bundle, err := s.formatBundle(current)
			return []byte(bundle.credential), err
		},
	}
	return []output.File{s.bundleFile(snapshot.BundleFile(s.Slug), current), credential}
}

func (s *Subject) bundleFile(name string, snap *ledger.Snapshot) output.File {
	return output.File{
		Name: name,
		Make: func() ([]byte, error) {
			bundle, err := s.formatBundle(snap)
			return bundle.json, err
		},
	}
}

// A formattedBundle is the bundle of one snapshot, as a site serves it.
type formattedBundle struct {
	snapshot   *ledger.Snapshot
	json       []byte
	credential string
}

func (s *Subject) formatBundle(snap *ledger.Snapshot) (formattedBundle, error) {
	if s.lastBundle.snapshot == snap {
		return s.lastBundle, nil
	}
	bundle, err := s.Composer.Bundle(snap)
	if err != nil {
		return formattedBundle{}, err
	}
	data, err := canon.Format(bundle)
	if err != nil {
		return formattedBundle{}, err
	}
	s.lastBundle = formattedBundle{snapshot: snap, json: data, credential: bundle.Credential}
	return s.lastBundle, nil
}
