package run

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/config/content"
)

// A Shard is a share of the subjects. The zero Shard has all of them.
type Shard struct {
	// Index counts from 1 to Count.
	Index, Count uint64
	// Only is set in place of those for the share that is a single subject.
	Only string
	// Packages is set for a share of the packages. Any other shard's folder does not speak for a package.
	Packages bool
}

const (
	maxShards = 1000

	shardFolderFormat   = "shard-%d-of-%d"
	onlyFolderPrefix    = "only-"
	packageFolderPrefix = "package-"
)

// ParseShard reads a shard in the form I/N.
func ParseShard(flag string) (Shard, error) {
	shard, ok := parseShardFolder("shard-" + strings.Replace(flag, "/", "-of-", 1))
	if !ok {
		return Shard{}, problem.Usagef("--shard: want I/N, such as 1/4, with I from 1 to N and N at most %d", maxShards)
	}
	return shard, nil
}

// Has reports whether a subject is in the shard. That depends on the slug alone, so a subject keeps
// its shard as others come and go.
func (s Shard) Has(subject string) bool {
	if s.Count == 0 {
		return s.Only == "" || s.Only == subject
	}
	hash := sha256.Sum256([]byte(subject))
	return binary.BigEndian.Uint64(hash[:])%s.Count == s.Index-1
}

// Folder returns the name of the folder that holds the shard's evidence. That name, and nothing in
// the evidence, says which subjects the folder may speak for.
func (s Shard) Folder() string {
	if s.Only != "" {
		return onlyFolderPrefix + s.Only
	}
	folder := fmt.Sprintf(shardFolderFormat, max(s.Index, 1), max(s.Count, 1))
	if s.Packages {
		return packageFolderPrefix + folder
	}
	return folder
}

// speaksFor reports whether the shard is of the sort that observes a subject.
func (s Shard) speaksFor(subject *content.Subject) bool {
	return s.Only != "" || s.Packages == (subject.Package != "")
}

// evidencePath returns where the shard keeps its evidence about a subject.
func (s Shard) evidencePath(subject string) string {
	return path.Join(s.Folder(), subject+".json")
}

// parseShardFolder is the inverse of [Shard.Folder]. It accepts no other spelling of a number.
func parseShardFolder(name string) (Shard, bool) {
	if subject, ok := strings.CutPrefix(name, onlyFolderPrefix); ok {
		return Shard{Only: subject}, slug.Check(subject) == nil
	}
	numbered, isOfPackages := strings.CutPrefix(name, packageFolderPrefix)
	shard := Shard{Packages: isOfPackages}
	if _, err := fmt.Sscanf(numbered, shardFolderFormat, &shard.Index, &shard.Count); err != nil {
		return Shard{}, false
	}
	inRange := 1 <= shard.Index && shard.Index <= shard.Count && shard.Count <= maxShards
	return shard, inRange && shard.Folder() == name
}
