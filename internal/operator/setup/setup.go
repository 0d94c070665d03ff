// Package setup creates a registry: its git repository, its signing key, the files that people edit,
// and the first receipt of its log.
//
// It never overwrites a registry, except the sample that this project's own repository holds, which
// whoever forks the project replaces with their own.
package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Result describes a new registry.
type Result struct {
	Dir    string `json:"dir"`
	Issuer string `json:"issuer"`
	KeyID  string `json:"kid"`
	// KeyPlace names the file or the variable that holds the signing key.
	KeyPlace string `json:"key_file"`
	// NewKey is false if the operator supplied the key.
	NewKey         bool   `json:"new_key"`
	AnchorLog      string `json:"anchor_log"`
	AnchorURL      string `json:"anchor_url,omitempty"`
	ReplacedSample bool   `json:"replaced_sample"`
}

// Init makes dir a registry, and commits it.
func Init(ctx context.Context, dir string, choices Options, opts workspace.Options) (*Result, error) {
	// Everything that can refuse comes before the first write.
	config, err := choices.config()
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := samplePaths(ctx, dir); err != nil {
		return nil, err
	}
	key, err := chooseFirstKey(dir, opts)
	if err != nil {
		return nil, err
	}
	anchoring, err := chooseAnchoring(ctx, choices, opts)
	if err != nil {
		return nil, err
	}
	config.Anchor = anchoring.settings

	w, err := openFolder(ctx, dir, config, opts)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	// Another init may have finished while this one waited for the lock.
	sample, err := samplePaths(ctx, dir)
	if err != nil {
		return nil, err
	}

	// The key is saved before anything names it, so no failure leaves a registry without its key.
	if key.isNew {
		if err := key.location.Save(key.Key); err != nil {
			return nil, err
		}
	}
	for _, name := range sample {
		if err := w.Root.RemoveAll(name); err != nil {
			return nil, err
		}
	}

	replacesSample := len(sample) > 0
	isForkOfProject := replacesSample && w.Exists("cmd/passport")
	w.Config.Generator = chooseGenerator(w, choices.Sample || isForkOfProject)
	written, err := writeScaffold(ctx, w, anchoring.pinned)
	if err != nil {
		return nil, err
	}
	if err := beginLog(w, key.Key, choices.Sample); err != nil {
		return nil, err
	}

	// Running init again would refuse to overwrite these files, so the operator must commit them.
	if err := w.Commit(ctx, "Create the registry", slices.Concat(written, sample)...); err != nil {
		return nil, problem.Unknownf("%w", err).
			Hintf("the registry is complete, and its key is %s: mend that, and commit the files yourself", key.location)
	}
	return &Result{
		Dir:            dir,
		Issuer:         config.Issuer,
		KeyID:          key.ID,
		KeyPlace:       key.location.String(),
		NewKey:         key.isNew,
		AnchorLog:      config.Anchor.Log,
		AnchorURL:      anchoring.url,
		ReplacedSample: replacesSample,
	}, nil
}

// openFolder makes dir a git repository, unless it is one, and locks it.
func openFolder(ctx context.Context, dir string, config *content.Config, opts workspace.Options) (*workspace.Workspace, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, problem.Usagef("%w", err)
	}
	if _, err := git.Init(ctx, dir); err != nil {
		return nil, err
	}
	return workspace.OpenNew(ctx, dir, config, opts)
}

// A firstKey is the key that begins a log, and where it is kept.
type firstKey struct {
	*privatekey.Key
	location privatekey.Location
	isNew    bool // it has yet to be saved
}

// chooseFirstKey returns the key that the operator supplied, or else a new one.
func chooseFirstKey(dir string, opts workspace.Options) (*firstKey, error) {
	// The usual file is named after the key, so one is made before it is known to be needed.
	generated, err := privatekey.Generate()
	if err != nil {
		return nil, err
	}
	location, err := privatekey.Locate(opts.Env, opts.KeyFile, generated.ID)
	if err != nil {
		return nil, err
	}
	if err := location.CheckOutside(dir); err != nil {
		return nil, err
	}

	supplied, err := location.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return &firstKey{Key: generated, location: location, isNew: true}, nil
	}
	if err != nil {
		return nil, err
	}
	return &firstKey{Key: supplied, location: location}, nil
}

// beginLog records the registry's creation. The key set is written first, so that the log never
// exists without it.
func beginLog(w *workspace.Workspace, key *privatekey.Key, isSample bool) error {
	creation := &receipt.Creation{
		Header:    receipt.Header{ObservedAt: w.Timestamp()},
		Key:       key.Public,
		Sample:    isSample,
		HeadsFrom: 1,
	}
	ring := new(keyring.Ring)
	if err := creation.Apply(ring); err != nil {
		return err
	}
	if err := w.WriteJWKS(ring); err != nil {
		return err
	}
	_, err := w.Record(key, receipt.TypeCreation, "", creation)
	return err
}
