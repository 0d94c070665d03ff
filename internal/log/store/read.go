package store

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/anchor"
)

// Load reads the log of the registry in fsys, and fails unless all of it
// verifies under the registry's own keys and trusted root.
func Load(fsys fs.FS) (*ledger.Ledger, error) {
	root, err := TrustedRoot(fsys)
	if err != nil {
		return nil, err
	}
	return requireValid(Check(fsys, root))
}

// LoadToExtend is [Load] with the shortcuts of [ledger.LoadToExtend].
func LoadToExtend(fsys fs.FS) (*ledger.Ledger, error) {
	root, err := TrustedRoot(fsys)
	if err != nil {
		return nil, err
	}
	files := &source{fsys: fsys}
	if err := files.scan(); err != nil {
		return nil, err
	}
	l, faults, err := ledger.LoadToExtend(files, root)
	if err != nil {
		return nil, err
	}
	if len(faults) == 0 {
		faults = files.missingObjects(l)
	}
	return requireValid(files.checkLayout(l, faults))
}

// requireValid returns a ledger only if it has no fault, and all of it could be read and checked.
func requireValid(l *ledger.Ledger, faults ledger.Faults, err error) (*ledger.Ledger, error) {
	if err != nil {
		return nil, err
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	if err := l.CheckKnown(); err != nil {
		return nil, err
	}
	_, unchecked := l.Anchors()
	if len(unchecked) > 0 {
		return nil, problem.Unknownf("%s", text.Visible(unchecked[0])).
			Hintf("%s must list every log and timestamp authority that this registry has used", RootFile)
	}
	return l, nil
}

// TrustedRoot returns the registry's pinned root, or Sigstore's if it has none.
func TrustedRoot(fsys fs.FS) (*anchor.Root, error) {
	data, err := text.ReadFS(fsys, RootFile, anchor.MaxRootSize)
	if errors.Is(err, fs.ErrNotExist) {
		return anchor.Sigstore(), nil
	}
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	root, err := anchor.ParseRoot(data)
	if err != nil {
		return nil, problem.Usagef("%s: %w", RootFile, err)
	}
	return root, nil
}

// Check is [ledger.Load] on the registry in fsys, with the rules of this layout added.
func Check(fsys fs.FS, root *anchor.Root) (*ledger.Ledger, ledger.Faults, error) {
	files := &source{fsys: fsys}
	if err := files.scan(); err != nil {
		return nil, nil, err
	}
	l, faults, err := ledger.Load(files, root)
	if err != nil {
		return nil, nil, err
	}
	return files.checkLayout(l, faults)
}

// checkLayout adds the faults that only a registry's files can have to those of its log.
func (s *source) checkLayout(l *ledger.Ledger, faults ledger.Faults) (*ledger.Ledger, ledger.Faults, error) {
	if len(l.Newer) > 0 {
		return l, faults, nil // A later release may have files and keys that these rules do not know.
	}
	var err error
	// The key events of a faulty log are no measure for the stored key set.
	if len(faults) == 0 {
		err = faults.Absorb(ledger.CheckKeys, checkJWKS(s.fsys, l))
	}
	return l, append(faults, s.layoutFaults(l)...), err
}

// read returns a stored file. Line ends do not matter to JSON, so a checkout that converted them
// gives the same verdict.
func read(fsys fs.FS, name string, limit int) ([]byte, error) {
	data, err := text.ReadFS(fsys, name, limit)
	return data, markBadEncoding(name, err)
}

// markBadEncoding turns [text.ErrEncoding] into [ledger.ErrDamaged], since evidence is always
// written as UTF-8. It returns any other error as it is.
func markBadEncoding(name string, err error) error {
	if errors.Is(err, text.ErrEncoding) {
		return fmt.Errorf("%s: %w: not UTF-8 text", name, ledger.ErrDamaged)
	}
	return err
}
