package run

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
)

// A Shard is a share of the subjects. The zero Shard is all of them.
type Shard struct {
	Index, Count uint64 // Index is from 1
	// Only is set in their place for the share that is one subject.
	Only string
}

const maxShards = 1000

// ParseShard reads "I/N".
func ParseShard(s string) (Shard, error) {
	shard, ok := shardOfFolder("shard-" + strings.Replace(s, "/", "-of-", 1))
	if !ok {
		return shard, problem.Usagef("--shard: want I/N, such as 1/4, with I from 1 to N and N at most %d", maxShards)
	}
	return shard, nil
}

// Has depends on the slug alone, so a subject keeps its shard as others come and go.
func (s Shard) Has(subject string) bool {
	if s.Count == 0 {
		return s.Only == "" || s.Only == subject
	}
	sum := sha256.Sum256([]byte(subject))
	return binary.BigEndian.Uint64(sum[:])%s.Count == s.Index-1
}

// folder returns where the shard's evidence goes. That name, and nothing in the
// evidence, says which subjects it may speak for.
func (s Shard) Folder() string {
	if s.Only != "" {
		return "only-" + s.Only
	}
	return fmt.Sprintf("shard-%d-of-%d", max(s.Index, 1), max(s.Count, 1))
}

func shardOfFolder(name string) (s Shard, ok bool) {
	if only, found := strings.CutPrefix(name, "only-"); found {
		return Shard{Only: only}, slug.Check(only) == nil
	}
	_, err := fmt.Sscanf(name, "shard-%d-of-%d", &s.Index, &s.Count)
	return s, err == nil && 0 < s.Index && s.Index <= s.Count && s.Count <= maxShards && s.Folder() == name
}
