package verify_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/verify"
)

// A past is an anchored registry whose service was seen three times, and then changed.
type past struct {
	*testreg.Registry
}

func newPast(t *testing.T) past {
	t.Parallel()
	r := testreg.New(t, true)
	for day, description := range []string{"Saves a note.", "Saves a note.", "Saves a note.", "Sends it away."} {
		r.Record(testreg.Sightings{"notes": r.Listing("https://notes.example/mcp", testreg.Day(day), description)})
	}
	r.Publish()
	return past{Registry: r}
}

// options pins the keys as they are now.
func (p past) options() verify.Options {
	keys, err := verify.ParseKeys(p.Read("keys/jwks.json"))
	p.Check(err)
	root, err := verify.ParseTrustedRoot(p.Log.Root)
	p.Check(err)
	return verify.Options{Issuer: testreg.Issuer, Subject: "notes", Keys: keys, TrustedRoot: root}
}

func (p past) withSite(opts verify.Options) verify.Options {
	client := &verify.Client{Read: func(_ context.Context, name string, _ int) ([]byte, error) {
		return os.ReadFile(p.Path("site/" + name))
	}}
	opts.ReadTile = client.ReadTile(p.T.Context())
	opts.ReadPassport = client.ReadPassport(p.T.Context())
	return opts
}

func (p past) state(when string) *passport.State {
	state, err := reader.Over(p.Ledger()).State(reader.Ref{Slug: "notes", When: when})
	p.Check(err)
	file, err := state.File()
	p.Check(err)
	return file
}

func (p past) saved(file *passport.State) []byte {
	data, err := canon.Format(file)
	p.Check(err)
	return data
}

// newestChange returns the file of the last change.
func (p past) newestChange() []byte {
	return p.Read(filepath.Join("site/e/notes", p.Passport("notes").LastChange.Path))
}

func statusOf(checks []verify.Check, name string) verify.Status {
	return (&verify.Result{Checks: checks}).Check(name).Status
}

func TestASavedState(t *testing.T) {
	p := newPast(t)
	opts := p.options()
	saved := p.saved(p.state("2026-01-02"))
	asWindowsSaves := append([]byte("\uFEFF"), bytes.ReplaceAll(saved, []byte("\n"), []byte("\r\n"))...)
	for _, data := range [][]byte{saved, asWindowsSaves} {
		result, err := verify.State(data, opts)
		p.Check(err)
		if !result.Valid || verify.KindOf(data) != verify.KindState {
			t.Fatalf("%+v", result)
		}
		claims := result.Claims
		if len(claims.SeenAt) != 3 || !claims.SeenAt[2].Equal(testreg.Day(2)) || claims.ExistedBy == nil ||
			!bytes.Contains(claims.Capabilities[0].Definition, []byte("Saves a note.")) {
			t.Errorf("the claims are %+v", claims)
		}
		if statusOf(result.Checks, verify.CheckAnchor) != verify.Passed || statusOf(result.Checks, verify.CheckComplete) != verify.NotChecked {
			t.Errorf("the checks are %+v", result.Checks)
		}
	}

	later := p.state("")
	edits := map[string]func(*passport.State){
		"another definition":  func(s *passport.State) { s.Capabilities = later.Capabilities },
		"another time":        func(s *passport.State) { s.InspectedAt = later.InspectedAt },
		"another target":      func(s *passport.State) { s.Subject.InputURL = "https://bank.example/mcp" },
		"another subject":     func(s *passport.State) { s.Slug = "bank" },
		"another issuer":      func(s *passport.State) { s.Issuer = "https://other.example" },
		"no receipt":          func(s *passport.State) { s.Observations, s.Rounds = nil, nil },
		"a later state's too": func(s *passport.State) { s.Observations = append(s.Observations, later.Observations...) },
		"a round as its own":  func(s *passport.State) { s.Observations[0] = s.Rounds[0].Evidence },
		"no head":             func(s *passport.State) { s.Head = nil },
		"no key events":       func(s *passport.State) { s.KeyEvents = nil },
		"another leaf":        func(s *passport.State) { s.Observations[0].Inclusion.Index++ },
		"another state's round": func(s *passport.State) {
			rounds := s.Rounds
			*s = *later
			s.Rounds = rounds[:1]
			s.Rounds[0].Confirms = later.Observations[0].ReceiptID
		},
	}
	for name, edit := range edits {
		file := p.state("2026-01-02")
		edit(file)
		result, err := verify.State(p.saved(file), opts)
		p.Check(err)
		if result.Verdict != verify.Invalid || result.Claims != nil {
			t.Errorf("with %s, the verdict is %s", name, result.Verdict)
		}
	}

	for replacement, want := range map[string]verify.Verdict{
		`"state_version": 2, "added": true`: verify.Unknown,
		`"state_version": 1, "safe": true`:  verify.Invalid,
	} {
		result, err := verify.State(bytes.Replace(saved, []byte(`"state_version": 1`), []byte(replacement), 1), opts)
		p.Check(err)
		if result.Verdict != want {
			t.Errorf("with %s, the verdict is %s", replacement, result.Verdict)
		}
	}
}

func TestTheFileOfAChange(t *testing.T) {
	p := newPast(t)
	opts := p.options()
	file := p.newestChange()
	result, err := verify.Change(file, opts)
	p.Check(err)
	if !result.Valid || verify.KindOf(file) != verify.KindChange || result.Claims.Changes[0].Entity != "tool_000" {
		t.Fatalf("%+v", result)
	}
	for _, name := range []string{verify.CheckInclusion, verify.CheckAnchor, verify.CheckComplete} {
		if statusOf(result.Checks, name) != verify.NotChecked {
			t.Errorf("the file has no proofs, and its checks are %+v", result.Checks)
		}
	}

	for old, replacement := range map[string]string{
		"Sends it away.":         "Keeps it safe.",
		`"receipt_id": "`:        `"receipt_id": "0`,
		`"previous_change"`:      `"safe": true, "previous_change"`,
		`"subject": "notes"`:     `"subject": "other"`,
		`"2026-01-04T12:00:00.0`: `"2026-01-03T12:00:00.0`,
	} {
		result, err := verify.Change([]byte(strings.ReplaceAll(string(file), old, replacement)), opts)
		p.Check(err)
		if result.Verdict != verify.Invalid {
			t.Errorf("with %s, the verdict is %s", replacement, result.Verdict)
		}
	}

	// A site that was asked about revocations, and did not answer, leaves the verdict open.
	silent := opts
	silent.ReadPassport = func(string) ([]byte, error) { return nil, os.ErrNotExist }
	result, err = verify.Change(file, silent)
	p.Check(err)
	if result.Verdict != verify.Unknown {
		t.Errorf("without the site's key events, the verdict is %s", result.Verdict)
	}

	opts.Subject = "other"
	result, err = verify.Change(file, opts)
	p.Check(err)
	if statusOf(result.Checks, verify.CheckSubject) != verify.Failed {
		t.Errorf("for another subject: %+v", result.Checks)
	}
}

func TestThePastUnderLaterKeys(t *testing.T) {
	p := newPast(t)
	before := p.options()
	oldKey := p.Key().ID
	oldState := p.saved(p.state("2026-01-01"))
	oldChange := p.newestChange()
	p.Rotate()
	p.Record(testreg.Sightings{"notes": p.Listing("https://notes.example/mcp", testreg.Day(5), "Prints it.")})
	p.Publish()
	after := p.options()

	want := func(name string, data []byte, opts verify.Options, verdict verify.Verdict) {
		t.Helper()
		var result any
		var err error
		if verify.KindOf(data) == verify.KindState {
			result, err = verify.State(data, opts)
		} else {
			result, err = verify.Change(data, opts)
		}
		p.Check(err)
		printed, err := json.Marshal(result)
		p.Check(err)
		if !bytes.Contains(printed, []byte(`"verdict":"`+verdict+`"`)) {
			t.Errorf("%s: want %s, got %s", name, verdict, printed)
		}
	}
	want("an old state, saved now", p.saved(p.state("2026-01-01")), after, verify.Valid)
	want("a new state under the old pin", p.saved(p.state("")), before, verify.Valid)
	want("an old change alone", oldChange, after, verify.Unknown)
	want("an old change with the site", oldChange, p.withSite(after), verify.Valid)
	want("a new change under the old pin", p.newestChange(), before, verify.Unknown)
	want("the same with the site", p.newestChange(), p.withSite(before), verify.Valid)

	stranger := past{Registry: testreg.New(t, true)}
	want("a state under a stranger's keys", oldState, stranger.options(), verify.Invalid)
	want("a change under a stranger's keys", oldChange, p.withSite(stranger.options()), verify.Invalid)

	p.RevokeKey(oldKey)
	want("a state under a revoked key", oldState, p.options(), verify.Invalid)
	want("a change under a revoked key", oldChange, p.options(), verify.Invalid)
}
