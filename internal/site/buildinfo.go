package site

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/site/output"
)

// BuildFile is the file in which a site says what built it, and lists its other files.
const BuildFile = "build.json"

// MaxBuildFileSize is the most that a reader accepts of [BuildFile].
const MaxBuildFileSize = 64 << 20

// BuildInfo is the content of [BuildFile]. It is not signed.
type BuildInfo struct {
	Generator  Generator      `json:"generator"`
	Issuer     string         `json:"issuer"`
	TreeSize   int64          `json:"tree_size"`
	Checkpoint canon.Optional `json:"checkpoint"`
	// Pending is absent if the registry owes no anchor and no cosignature.
	Pending pending.Backlog `json:"pending,omitzero"`
	// Files has the SHA-256 of every other file, by name.
	Files map[string]string `json:"files"`
}

// A Generator is the program that built a site.
type Generator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// writeBuildInfo must be called after every other file has been written.
func (s *Site) writeBuildInfo(out *output.Writer) error {
	backlog, err := pending.Of(s.fsys, s.ledger, s.config.Anchor.Enabled())
	if err != nil {
		return err
	}
	return out.WriteJSON(BuildFile, BuildInfo{
		Generator:  Generator{Name: "passport", Version: version.Number},
		Issuer:     s.ledger.Issuer,
		TreeSize:   s.ledger.SealedSize(),
		Checkpoint: s.ledger.Checkpoint(),
		Pending:    backlog,
		Files:      out.Hashes(),
	})
}
