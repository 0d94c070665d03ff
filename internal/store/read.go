package store

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"github.com/passport/passport/internal/anchor"
	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/snapshot"
	"github.com/passport/passport/internal/text"
)

const maxEpochSize = 8 << 20

// Load reads the log of the registry in fsys, and fails unless all of it
// verifies under the registry's own keys and trusted root.
func Load(fsys fs.FS) (*ledger.Ledger, error) {
	root, err := TrustedRoot(fsys)
	if err != nil {
		return nil, err
	}
	l, faults, err := Check(fsys, root)
	if err != nil {
		return nil, err
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	if _, unchecked := l.Anchors(); len(unchecked) > 0 {
		return nil, problem.Invalidf("%s", text.Visible(unchecked[0])).
			Hintf("%s must list every log that this registry has anchored in", RootFile)
	}
	return l, nil
}

// TrustedRoot returns the registry's pinned root, or Sigstore's if it has none.
func TrustedRoot(fsys fs.FS) (*anchor.Root, error) {
	data, err := text.ReadFS(fsys, RootFile, anchor.MaxRootSize)
	if errors.Is(err, fs.ErrNotExist) {
		return anchor.Sigstore(), nil
	} else if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	root, err := anchor.ParseRoot(data)
	if err != nil {
		return nil, problem.Usagef("%s: %w", RootFile, err)
	}
	return root, nil
}

// Check is [ledger.Load] on the registry in fsys, with the rules of this layout.
func Check(fsys fs.FS, root *anchor.Root) (*ledger.Ledger, ledger.Faults, error) {
	src := &source{fsys: fsys, anchors: map[string]bool{}}
	if err := fs.WalkDir(fsys, Dir, src.visit); err != nil {
		return nil, nil, err
	}
	l, faults, err := ledger.Load(src, root)
	if err != nil {
		return nil, nil, err
	}
	if len(faults) == 0 {
		err = faults.Absorb(ledger.CheckKeys, checkJWKS(fsys, l))
	}
	return l, append(faults, src.strays(l)...), err
}

// A source is the files under receipts/, sorted by what they claim to be.
type source struct {
	fsys                        fs.FS
	epochs, receipts, snapshots []string
	anchors                     map[string]bool // true until its receipt or epoch is read
	anchorNames                 []string
	faults                      ledger.Faults
}

func (s *source) visit(name string, d fs.DirEntry, err error) error {
	switch {
	case err != nil:
		return s.faults.Absorb(ledger.CheckReceipts, err)
	case strings.HasPrefix(d.Name(), ".") && !d.IsDir(): // a half-written file, or a file manager's
	case !d.IsDir() && !d.Type().IsRegular():
		s.faults.Addf(ledger.CheckReceipts, "%s: %v", name, text.ErrIrregular)
	case d.IsDir(), !strings.HasSuffix(name, ".json"), IsRequest(name), Within(name, ObjectsDir):
	case IsAnchor(name):
		s.anchors[name] = true
		s.anchorNames = append(s.anchorNames, name)
	case Within(name, LogDir):
		s.epochs = append(s.epochs, name)
	case isSnapshot(name):
		s.snapshots = append(s.snapshots, name)
	default:
		s.receipts = append(s.receipts, name)
	}
	return nil
}

// strays reports the files that the ledger never asked for.
func (s *source) strays(l *ledger.Ledger) ledger.Faults {
	for _, name := range s.anchorNames {
		if s.anchors[name] && !l.Withdrawn(SubjectOf(name)) {
			s.faults.Addf(ledger.CheckAnchors, "%s: the receipt or epoch that this anchors is missing", name)
		}
	}
	return s.faults
}

// read returns a stored file. Line ends do not matter to JSON, so a checkout
// that converted them gives the same verdict.
func read(fsys fs.FS, name string, limit int) ([]byte, error) {
	data, err := text.ReadFS(fsys, name, limit)
	if errors.Is(err, text.ErrEncoding) {
		err = fmt.Errorf("%s: %w: not UTF-8 text", name, ledger.ErrDamaged)
	}
	return data, err
}

func (s *source) withAnchor(name string, limit int) (data []byte, a ledger.AnchorFile, err error) {
	if a.Name = AnchorPath(name); s.anchors[a.Name] {
		s.anchors[a.Name] = false
		if a.Data, err = read(s.fsys, a.Name, anchor.MaxSize); err != nil {
			return nil, a, err
		}
	}
	data, err = read(s.fsys, name, limit)
	return data, a, err
}

func (s *source) Epochs() iter.Seq2[ledger.EpochFile, error] {
	return func(yield func(ledger.EpochFile, error) bool) {
		for i := range s.epochs {
			// Asking for each by number turns a gap into a missing file.
			f := ledger.EpochFile{Name: EpochPath(i + 1)}
			data, a, err := s.withAnchor(f.Name, maxEpochSize)
			if f.Anchor = a; err == nil {
				if err = canon.Unmarshal(data, &f.Seal); err != nil {
					err = fmt.Errorf("%s: %w: %w", f.Name, ledger.ErrDamaged, err)
				}
			}
			if !yield(f, err) {
				return
			}
		}
	}
}

func (s *source) Receipts() iter.Seq2[ledger.ReceiptFile, error] {
	return func(yield func(ledger.ReceiptFile, error) bool) {
		for _, name := range s.receipts {
			data, a, err := s.withAnchor(name, receipt.MaxSize)
			placed := func(r *receipt.Receipt) error { return belongs(name, r) }
			if !yield(ledger.ReceiptFile{Name: name, Data: data, Anchor: a, Belongs: placed}, err) {
				return
			}
		}
	}
}

func (s *source) Snapshots() iter.Seq2[ledger.SnapshotFile, error] {
	return func(yield func(ledger.SnapshotFile, error) bool) {
		for _, name := range s.snapshots {
			data, err := read(s.fsys, name, snapshot.MaxRecordSize)
			placed := func(r *snapshot.Record) error {
				if want := SnapshotPath(r.Subject, r.Sequence); name != want {
					return fmt.Errorf("this snapshot belongs at %s", want)
				}
				return nil
			}
			if !yield(ledger.SnapshotFile{Name: name, Data: data, Belongs: placed}, err) {
				return
			}
		}
	}
}

func (s *source) Object(hash string) (string, []byte, error) {
	data, err := read(s.fsys, ObjectPath(hash), ledger.MaxObjectSize)
	return ObjectPath(hash), data, err
}
