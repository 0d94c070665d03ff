// Package store keeps a log in the files of a registry:
//
//	receipts/keys/MONTH/NAME.json               key events
//	receipts/rounds/MONTH/NAME.json             rounds
//	receipts/subjects/HH/SLUG/MONTH/NAME.json   a subject's receipts
//	receipts/subjects/HH/SLUG/snapshots/NNN/NNNNNN.json  its snapshots, by number
//	receipts/withdrawn/HH/SLUG/MONTH/NAME.json  its tombstone
//	receipts/objects/HH/HASH.json               evidence, by hash
//	receipts/log/NNN/NNNNNN.json                epochs with their heads, by number
//	receipts/log/NNN/NNNNNN.cosigned-HASH.json  cosignatures of an epoch
//	keys/jwks.json                              the key set that the key events give
//	keys/trusted_root.json                      the root that anchors are checked against
//	keys/witness_policy.txt                     the witnesses to ask, if any
//
// NAME is the claimed time, the type and the start of the id. HH is the first
// byte of a hash, of the slug or the object; it keeps folders narrow however
// alike the slugs are. A month that fills up goes on in MONTH.2, and so on.
// X.sigstore.json is the anchor of X.json.
//
// Two writers never need the same path for a receipt. They do need the same path for an epoch or a
// snapshot, and that is on purpose: git then refuses to merge two seals that would fork the log.
//
// [Load] and [Check] read a registry, and a [Writer] adds to one.
package store

import (
	"fmt"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// Fixed paths in a registry.
const (
	Dir        = "receipts"
	LogDir     = Dir + "/log"
	ObjectsDir = Dir + "/objects"
	KeysDir    = "keys"
	JWKSFile   = KeysDir + "/jwks.json"
	RootFile   = KeysDir + "/trusted_root.json"

	WitnessPolicyFile = KeysDir + "/witness_policy.txt"
)

const (
	anchorSuffix  = ".sigstore.json"
	requestSuffix = ".request.json"
)

// MaxEpochReceipts is how many receipts one epoch seals, besides its head. Their leaves take under
// 7 MB of its file, and so do their entries.
const MaxEpochReceipts = 50_000

// SubjectDir returns the folder of a subject's receipts and snapshots, which a withdrawal removes.
func SubjectDir(slug string) string { return Dir + "/subjects/" + shard(slug) + "/" + slug }

func tombstoneDir(slug string) string { return Dir + "/withdrawn/" + shard(slug) + "/" + slug }

func snapshotsDir(slug string) string { return SubjectDir(slug) + "/snapshots" }

// shard returns the HH of a subject's paths.
func shard(slug string) string { return canon.Hash([]byte(slug))[:2] }

// historyDir returns the folder that holds the folder of a receipt's month.
func historyDir(r *receipt.Receipt) string {
	switch {
	case r.Type == receipt.TypeRound:
		return Dir + "/rounds"
	case r.Subject == "":
		return Dir + "/keys"
	case r.Type == receipt.TypeTombstone:
		return tombstoneDir(r.Subject)
	default:
		return SubjectDir(r.Subject)
	}
}

func month(r *receipt.Receipt) string { return r.ObservedAt[:len("2006-01")] }

// fileName returns a name such as 2026-12-25-100000-outcome-0123456789abcdef.json.
func fileName(r *receipt.Receipt) string {
	// The time is spelt as 2026-12-25T10:00:00.000Z.
	day := r.ObservedAt[:10]
	hour := r.ObservedAt[11:13]
	minute := r.ObservedAt[14:16]
	second := r.ObservedAt[17:19]
	return day + "-" + hour + minute + second + "-" + string(r.Type) + "-" + r.ID[:16] + ".json"
}

// claimedID returns the start of the id that the name of a receipt's file claims.
func claimedID(base string) string {
	lastWord := base[strings.LastIndexByte(base, '-')+1:]
	return strings.TrimSuffix(lastWord, ".json")
}

// checkReceiptPath returns an error unless a receipt may be kept under a name. The rule ensures that
// a subject's folder holds all of its history.
func checkReceiptPath(name string, r *receipt.Receipt) error {
	if r.CheckKnown() != nil {
		return nil // A later release may keep its own types elsewhere.
	}
	folder, base := path.Split(name)
	parent, monthDir := path.Split(strings.TrimSuffix(folder, "/"))
	inRightFolder := strings.TrimSuffix(parent, "/") == historyDir(r) && strings.HasPrefix(monthDir, month(r))
	if !inRightFolder || base != fileName(r) {
		return fmt.Errorf("this receipt belongs at %s", path.Join(historyDir(r), month(r), fileName(r)))
	}
	return nil
}

// checkSnapshotPath returns an error unless a snapshot's record may be kept under a name.
func checkSnapshotPath(name string, record *snapshot.Record) error {
	want := SnapshotPath(record.Subject, record.Sequence)
	if name != want {
		return fmt.Errorf("this snapshot belongs at %s", want)
	}
	return nil
}

// ObjectPath returns the file of the object with this hash.
func ObjectPath(hash string) string { return path.Join(ObjectsDir, hash[:2], hash+".json") }

// EpochPath returns the file of the epoch with this number.
func EpochPath(number int) string { return numberedPath(LogDir, number) }

// SnapshotPath returns the file of a subject's snapshot with this number.
func SnapshotPath(slug string, number int) string { return numberedPath(snapshotsDir(slug), number) }

func numberedPath(dir string, number int) string {
	const perFolder = 500
	return fmt.Sprintf("%s/%03d/%06d.json", dir, number/perFolder, number)
}

func isSnapshot(name string) bool {
	// The first test spares most files the hash that the second needs.
	return strings.Contains(name, "/snapshots/") && slugUnder(name, snapshotsDir) != ""
}

// IsSeal reports whether a file is an epoch or a snapshot. Sealing makes those, so they are dropped
// with a seal that loses its race.
func IsSeal(name string) bool {
	isEpoch := Within(name, LogDir) && !IsAnchor(name) && !IsCosignatures(name)
	return isEpoch || isSnapshot(name)
}

// AnchorPath returns the file for the anchor of a receipt's or an epoch's file.
func AnchorPath(name string) string { return strings.TrimSuffix(name, ".json") + anchorSuffix }

// anchoredPath is the inverse of [AnchorPath].
func anchoredPath(name string) string { return strings.TrimSuffix(name, anchorSuffix) + ".json" }

// IsAnchor reports whether a file is an anchor.
func IsAnchor(name string) bool { return strings.HasSuffix(name, anchorSuffix) }

// RequestPath returns the file in which a key that is about to retire leaves the signature that a
// pending anchor will need.
func RequestPath(name string) string { return strings.TrimSuffix(name, ".json") + requestSuffix }

// Requested is the inverse of [RequestPath].
func Requested(name string) string { return strings.TrimSuffix(name, requestSuffix) + ".json" }

// IsRequest reports whether a file is a saved request for an anchor.
func IsRequest(name string) bool { return strings.HasSuffix(name, requestSuffix) }

// SubjectOf returns the subject in whose folder a file is, or "".
func SubjectOf(name string) string { return slugUnder(name, SubjectDir) }

// WithdrawalOf returns the subject whose tombstone a file is or anchors, or "".
func WithdrawalOf(name string) string { return slugUnder(name, tombstoneDir) }

// slugUnder returns the slug for which dirOf gives a folder that holds the file, or "".
func slugUnder(name string, dirOf func(slug string) string) string {
	const slugPosition = 3 // as in receipts/subjects/HH/SLUG
	parts := strings.Split(name, "/")
	if len(parts) <= slugPosition {
		return ""
	}
	slug := parts[slugPosition]
	if !Within(name, dirOf(slug)) {
		return ""
	}
	return slug
}

// Permanent reports whether a file is evidence that must stay as it is, given the subjects that are
// withdrawn. Objects are left out: each is named by its hash, and [Check] finds any that is needed
// and missing.
func Permanent(name string, withdrawn func(slug string) bool) bool {
	if !Within(name, Dir) || Within(name, ObjectsDir) {
		return false
	}
	isHidden := strings.HasPrefix(path.Base(name), ".")
	if isHidden || path.Ext(name) != ".json" {
		return false
	}
	return !withdrawn(SubjectOf(name))
}

// Within reports whether name is inside a folder.
func Within(name, dir string) bool { return strings.HasPrefix(name, dir+"/") }
