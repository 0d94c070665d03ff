package signer

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/agent"
)

// maxEvidenceSize bounds a file that is hashed, so that an endless one is refused.
const maxEvidenceSize = 16 << 30

var errEvidenceTooLarge = fmt.Errorf("%w: the limit is 16 GiB; give its hash with --evidence-hash", text.ErrTooLarge)

// A Statement is what an agent has to say about a subject's work.
type Statement struct {
	Subject string
	Domain  string
	Result  string
	// The evidence is given either as a file or as its SHA-256 hash in hex.
	EvidenceFile string
	EvidenceHash string
	// ID is random by default.
	ID string
}

// outcomeFlags has the flag or argument that sets each member of an outcome.
var outcomeFlags = map[string]string{
	"subject":      "SUBJECT",
	"domain":       "--domain",
	"result":       "--result",
	"evidenceHash": "--evidence-hash",
	"outcomeId":    "--id",
}

// SignOutcome returns the outcome that a statement makes, and its compact JWS.
func (s *Signer) SignOutcome(statement Statement, now time.Time) (*agent.Outcome, string, error) {
	outcome := &agent.Outcome{
		Context:      agent.OutcomeContext,
		Registry:     s.issuer,
		Signer:       s.slug,
		Subject:      statement.Subject,
		Domain:       statement.Domain,
		Result:       agent.Result(statement.Result),
		EvidenceHash: strings.ToLower(statement.EvidenceHash),
		ID:           cmp.Or(statement.ID, strings.ToLower(rand.Text())),
		SignedAt:     now.UTC().Format(time.RFC3339),
	}
	if statement.EvidenceFile != "" {
		hash, err := hashFile(statement.EvidenceFile)
		if err != nil {
			return nil, "", problem.Usagef("--evidence: %w", err)
		}
		outcome.EvidenceHash = hash
	}

	if member, err := outcome.Check(); err != nil {
		return nil, "", problem.Usagef("%s: %w", outcomeFlags[member], err)
	}
	if err := outcome.CheckParties(s.issuer); err != nil {
		return nil, "", err
	}
	compact, err := s.Key.Sign(jws.Outcome, outcome)
	return outcome, compact, err
}

func hashFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.Size() > maxEvidenceSize {
		return "", errEvidenceTooLarge
	}

	// A pipe has no size, so the bytes are counted as well.
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(file, maxEvidenceSize+1))
	if err != nil {
		return "", err
	}
	if size > maxEvidenceSize {
		return "", errEvidenceTooLarge
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// SaveOutcome writes a signed outcome to a file. It replaces nothing but an earlier outcome, since a
// slip could name the key or the evidence.
func SaveOutcome(name, compact string) error {
	if holdsSomethingElse(name) {
		return problem.Usagef("-o: %s holds something other than one outcome, and is not overwritten", text.Visible(name))
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return problem.Usagef("-o: %w", err)
	}
	return disk.WriteFile(name, []byte(compact+"\n"))
}

func holdsSomethingElse(name string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	data, err := text.ReadFile(name, agent.MaxSignedSize)
	if err != nil {
		return true
	}
	_, err = agent.ParseOutcome(string(data))
	return err != nil
}
