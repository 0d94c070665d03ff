package verify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A StateResult is the outcome of verifying a saved state. It has the checks of a [Result], of which
// [CheckComplete] is never passed.
type StateResult struct {
	Valid    bool     `json:"valid"` // whether Verdict is [Valid]
	Verdict  Verdict  `json:"verdict"`
	Checks   []Check  `json:"checks"`
	Warnings []string `json:"warnings"`
	// Claims is nil unless the file is valid.
	Claims *StateClaims `json:"claims"`
}

// StateClaims is what the issuer signed that a service showed. It holds at the times in SeenAt, and says
// nothing of any time before, between or after them.
type StateClaims struct {
	Subject string `json:"subject"`
	// Target is the URL, the package URL or the command that was observed.
	Target string `json:"target"`
	// Release is the version of a package, and empty for any other service.
	Release string `json:"release"`
	// Status is "valid" if all was listed, or says why not, as "unreachable" does.
	Status      string `json:"status"`
	Fingerprint string `json:"fingerprint"`
	// SeenAt has the issuer's claimed times, earliest first. There is at least one.
	SeenAt []time.Time `json:"seen_at"`
	// ExistedBy is the earliest time that an anchor proves for an observation. It is nil without one.
	ExistedBy    *time.Time   `json:"existed_by"`
	Capabilities []Capability `json:"capabilities"`
}

// A Capability is one thing that a service offered. Its name and definition are the service's own text.
type Capability struct {
	Kind string `json:"kind"` // such as "mcp.tool" or "openapi.operation"
	Name string `json:"name"`
	// Definition is absent if what the service sent has no canonical form.
	Definition json.RawMessage `json:"definition,omitzero"`
}

// State checks a file that "passport show -o" saved. Whatever is wrong with the file is in the result; the
// error is only for incomplete options.
func State(data []byte, opts Options) (*StateResult, error) {
	if err := opts.normalize(); err != nil {
		return nil, err
	}
	v := &stateVerifier{passportVerifier: newPassportVerifier(opts)}
	v.verify(data)

	result := &StateResult{Verdict: v.verdict(), Checks: v.checks()}
	if result.Verdict == Valid {
		result.Valid = true
		result.Warnings = v.warnings
		result.Claims = v.claims()
	}
	return result, nil
}

// A stateVerifier checks a state's evidence by the rules of a passport that has the same evidence.
type stateVerifier struct {
	*passportVerifier
	state passport.State
}

func (v *stateVerifier) verify(saved []byte) {
	if err := v.parse(saved); err != nil {
		v.stop(CheckFormat, err)
		return
	}
	v.pass(CheckFormat, "a version %d state", v.state.Version)
	v.noteNewer(checkStateVersion(v.state.Version))
	if err := v.followKeys(); err != nil {
		v.stop(CheckKey, err)
		return
	}
	v.checkReceipts()

	// Without the head, the revocation of a key could be taken out of the file.
	if _, _, err := v.proveKeyEvents(); err != nil {
		v.fail(CheckComplete, "%v", err)
	}
	v.skipComplete("the file shows one state, and nothing of what came before or after it")
	v.checkDisplay(v.compareWithEvidence)
}

// skipComplete is for a kind of file that can never be complete.
func (v *passportVerifier) skipComplete(why string) {
	if v.opts.RequireComplete {
		v.leaveOpen(CheckComplete, "%s, and completeness is required", why)
		return
	}
	v.skip(CheckComplete, "%s", why)
}

func (v *stateVerifier) parse(saved []byte) error {
	data, err := decodeJSON(saved)
	if err != nil {
		return err
	}
	var head struct {
		Version int `json:"state_version"`
	}
	if err := canon.Extract(data, &head); err != nil {
		return err
	}
	if head.Version < 1 {
		return errors.New(`there is no state_version; want a file that "passport show -o" saved`)
	}
	// A member that this release does not know is found when the file is composed anew.
	if err := canon.Extract(data, &v.state); err != nil {
		if head.Version > passport.StateVersion {
			return checkStateVersion(head.Version)
		}
		return err
	}

	v.data = data
	v.doc = &passport.Passport{
		Subject:    passport.Subject{Slug: v.state.Slug},
		Service:    &passport.Service{Observations: v.state.Observations, Rounds: v.state.Rounds},
		Checkpoint: v.state.Checkpoint,
		KeyEvents:  v.state.KeyEvents,
	}
	if v.state.Head != nil {
		v.doc.Head = new(*v.state.Head)
		v.doc.Head.Entry = nil
	}
	for _, evidence := range v.state.Observations {
		v.doc.LogOrder = append(v.doc.LogOrder, evidence.ReceiptID)
	}
	return nil
}

func checkStateVersion(version int) error {
	if version > passport.StateVersion {
		return fmt.Errorf("this release does not know state_version %d: %w", version, receipt.ErrNewer)
	}
	return nil
}

func (v *stateVerifier) compareWithEvidence() error {
	inputs, err := v.checkedInputs()
	if err != nil {
		return errDoesNotFollow(canon.Path("observations"))
	}
	want, err := passport.ComposeState(inputs)
	if err != nil {
		return err
	}
	want.Notice = v.state.Notice
	return v.compareWith(want)
}

// claims may read the file's own members, because the display check has passed.
func (v *stateVerifier) claims() *StateClaims {
	state := v.state
	claims := &StateClaims{
		Subject:     state.Slug,
		Target:      cmp.Or(state.Subject.InputURL, text.ShellWords(state.Subject.Command...)),
		Status:      string(state.Status),
		Fingerprint: state.Fingerprints.Passport.Value,
	}
	if state.Package != nil {
		claims.Release = state.Package.Version
	}
	for _, signed := range v.receipts {
		claims.SeenAt = append(claims.SeenAt, signed.Time())
		facts := signed.Facts()
		if facts != nil && (claims.ExistedBy == nil || facts.ExistedBy().Before(*claims.ExistedBy)) {
			claims.ExistedBy = new(facts.ExistedBy())
		}
	}
	for _, signed := range v.rounds {
		claims.SeenAt = append(claims.SeenAt, signed.Round().FirstTime())
	}
	slices.SortFunc(claims.SeenAt, time.Time.Compare)
	for _, offered := range state.Capabilities {
		claims.Capabilities = append(claims.Capabilities, Capability{
			Kind:       string(offered.Kind),
			Name:       offered.Key,
			Definition: offered.Definition,
		})
	}
	return claims
}
