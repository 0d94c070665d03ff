// Package store keeps a log in the files of a registry:
//
//	receipts/keys/MONTH/NAME.json               key events
//	receipts/subjects/HH/SLUG/MONTH/NAME.json   a subject's receipts
//	receipts/subjects/HH/SLUG/snapshots/NNN/NNNNNN.json  its snapshots, by number
//	receipts/withdrawn/HH/SLUG/MONTH/NAME.json  its tombstone
//	receipts/objects/HH/HASH.json               evidence, by hash
//	receipts/log/NNN/NNNNNN.json                epochs, by number
//	keys/jwks.json                              the key set that the key events give
//	keys/trusted_root.json                      the root that anchors are checked against
//
// NAME is the claimed time, the type and the start of the id. HH is the first
// byte of a hash, of the slug or the object; it keeps folders narrow however
// alike the slugs are. A month that fills up goes on in MONTH.2, and so on.
// X.sigstore.json is the anchor of X.json.
//
// Two writers never need the same receipt's path. They do need the same epoch's or
// snapshot's, on purpose: git then refuses to merge two seals that would fork the log.
package store

import (
	"fmt"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/receipt"
)

// Fixed paths in a registry.
const (
	Dir        = "receipts"
	LogDir     = Dir + "/log"
	ObjectsDir = Dir + "/objects"
	KeysDir    = "keys"
	JWKSFile   = KeysDir + "/jwks.json"
	RootFile   = KeysDir + "/trusted_root.json"
)

const (
	anchorSuffix  = ".sigstore.json"
	requestSuffix = ".request.json"
)

// MaxEpochLeaves keeps an epoch's file under 7 MB.
const MaxEpochLeaves = 50_000

// SubjectDir returns the folder that a withdrawal removes.
func SubjectDir(slug string) string { return Dir + "/subjects/" + shard(slug) + "/" + slug }

func tombstoneDir(slug string) string { return Dir + "/withdrawn/" + shard(slug) + "/" + slug }

func shard(slug string) string { return canon.Hash([]byte(slug))[:2] }

// chainDir returns the folder that holds a receipt's month.
func chainDir(r *receipt.Receipt) string {
	switch {
	case r.Subject == "":
		return Dir + "/keys"
	case r.Type == receipt.TypeTombstone:
		return tombstoneDir(r.Subject)
	}
	return SubjectDir(r.Subject)
}

func month(r *receipt.Receipt) string { return r.ObservedAt[:len("2006-01")] }

func fileName(r *receipt.Receipt) string {
	at := r.ObservedAt // as 2006-01-02T15:04:05.000Z
	return at[:10] + "-" + at[11:13] + at[14:16] + at[17:19] + "-" + string(r.Type) + "-" + r.ID[:16] + ".json"
}

// belongs checks a receipt's path, so that a subject's folder is all its history.
func belongs(name string, r *receipt.Receipt) error {
	folder, base := path.Split(name)
	parent, monthDir := path.Split(strings.TrimSuffix(folder, "/"))
	if base != fileName(r) || strings.TrimSuffix(parent, "/") != chainDir(r) || !strings.HasPrefix(monthDir, month(r)) {
		return fmt.Errorf("this receipt belongs at %s", path.Join(chainDir(r), month(r), fileName(r)))
	}
	return nil
}

// ObjectPath returns the file of the object with this hash.
func ObjectPath(hash string) string { return path.Join(ObjectsDir, hash[:2], hash+".json") }

// EpochPath returns the file of the epoch with this number.
func EpochPath(number int) string { return numbered(LogDir, number) }

// SnapshotPath returns the file of a subject's snapshot with this number.
func SnapshotPath(slug string, number int) string { return numbered(snapshotsDir(slug), number) }

func snapshotsDir(slug string) string { return SubjectDir(slug) + "/snapshots" }

func numbered(dir string, number int) string {
	return fmt.Sprintf("%s/%03d/%06d.json", dir, number/500, number)
}

func isSnapshot(name string) bool {
	return strings.Contains(name, "/snapshots/") && slugUnder(name, snapshotsDir) != ""
}

// IsSeal reports whether a file is made by sealing, and so is dropped with a seal
// that loses its race.
func IsSeal(name string) bool { return Within(name, LogDir) && !IsAnchor(name) || isSnapshot(name) }

// AnchorPath returns the file for the anchor of a receipt's or an epoch's file.
func AnchorPath(name string) string { return strings.TrimSuffix(name, ".json") + anchorSuffix }

// anchored returns the file that an anchor is of.
func anchored(name string) string { return strings.TrimSuffix(name, anchorSuffix) + ".json" }

// RequestPath returns the file in which a key that is about to retire leaves
// the signature that a pending anchor will need.
func RequestPath(name string) string { return strings.TrimSuffix(name, ".json") + requestSuffix }

// Requested returns the file that a saved request is for.
func Requested(name string) string { return strings.TrimSuffix(name, requestSuffix) + ".json" }

// IsAnchor reports whether a file is an anchor.
func IsAnchor(name string) bool { return strings.HasSuffix(name, anchorSuffix) }

// IsRequest reports whether a file is a saved request for an anchor.
func IsRequest(name string) bool { return strings.HasSuffix(name, requestSuffix) }

// SubjectOf returns the subject in whose folder a file is, or "".
func SubjectOf(name string) string { return slugUnder(name, SubjectDir) }

// WithdrawalOf returns the subject whose tombstone a file is or anchors, or "".
func WithdrawalOf(name string) string { return slugUnder(name, tombstoneDir) }

func slugUnder(name string, dir func(slug string) string) string {
	if parts := strings.Split(name, "/"); len(parts) > 3 && Within(name, dir(parts[3])) {
		return parts[3]
	}
	return ""
}

// Permanent reports whether a file is evidence that must stay as it is, given
// the subjects that are withdrawn. Objects are left out: each is named by its
// hash, and [Check] finds any that is needed and missing.
func Permanent(name string, withdrawn func(slug string) bool) bool {
	hidden := strings.HasPrefix(path.Base(name), ".")
	return Within(name, Dir) && path.Ext(name) == ".json" && !hidden && !Within(name, ObjectsDir) && !withdrawn(SubjectOf(name))
}

// Within reports whether name is inside a folder.
func Within(name, dir string) bool { return strings.HasPrefix(name, dir+"/") }
