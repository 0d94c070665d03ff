package verify_test

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/fakelog"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/verify"
)

const passportFile = "site/e/alpha/passport.json"

// pin returns the options of a reader who saves the registry's keys now.
func pin(r *testreg.Registry) verify.Options {
	keys, err := verify.ParseKeys(r.Read("keys/jwks.json"))
	r.Check(err)
	opts := verify.Options{Issuer: testreg.Issuer, Keys: keys, Subject: "alpha"}
	if r.Log != nil {
		opts.TrustedRoot, err = verify.ParseTrustedRoot(r.Log.Root)
		r.Check(err)
	}
	return opts
}

func expect(
	t *testing.T,
	data []byte,
	opts verify.Options,
	want verify.Verdict,
	check,
	detail string,
) *verify.Result {
	t.Helper()
	result, err := verify.Passport(data, opts)
	if err != nil {
		t.Fatal(err)
	}
	hasDetail := strings.Contains(result.Check(check).Detail, detail)
	hasClaims := result.Claims != nil
	if result.Verdict != want || !hasDetail || hasClaims != (want == verify.Valid) {
		t.Fatalf("want %s, with %q from the %s check; got %+v", want, detail, check, result)
	}
	return result
}

func TestEveryValueIsChecked(t *testing.T) {
	r := testreg.New(t, true)
	opts := pin(r)
	r.Examine("alpha", "1.0.0", "flaky")
	r.Publish()
	r.Rotate()
	r.Revoke("alpha")
	r.Publish()
	result := expect(t, r.Read(passportFile), opts, verify.Valid, verify.CheckAnchor, "existed by")
	claims := result.Claims
	if claims.Lifecycle != "REVOKED" || claims.Results[0].Tier != "SCHEMA_ONLY" || claims.Results[0].ExistedBy == nil {
		t.Errorf("got %+v", claims)
	}
	tryEveryValue(t, r, opts)
}

func TestEveryValueOfAServiceIsChecked(t *testing.T) {
	r := testreg.New(t, false)
	for _, release := range []int{1, 2, 2} {
		r.Observe("alpha", release)
	}
	r.Publish()
	expect(t, r.Read(passportFile), pin(r), verify.Valid, verify.CheckDisplay, "")
	tryEveryValue(t, r, pin(r))
}

func tryEveryValue(t *testing.T, r *testreg.Registry, opts verify.Options) {
	var doc any
	r.Check(json.Unmarshal(r.Read(passportFile), &doc))
	tried := 0
	fixture.Mutations(doc, func(path string) {
		// Sigstore leaves these members of a bundle unsigned, and nothing shows
		// them. Without key events, the passport is one for a newer pin. The notice is prose, which
		// a later release may reword, and which no verifier repeats.
		unchecked := []string{
			".publicKey.hint",
			".inclusionProof.treeSize",
			".inclusionProof.rootHash",
			"$.key_events",
			"$.notice",
		}
		for _, free := range unchecked {
			if strings.HasSuffix(path, free) {
				return
			}
		}
		edited, err := json.Marshal(doc)
		r.Check(err)
		result, err := verify.Passport(edited, opts)
		tried++
		if err != nil || result.Valid {
			t.Errorf("%s can be changed: %v", path, err)
		}
	})
	if tried < 200 {
		t.Errorf("only %d values were tried", tried)
	}
}

func TestWhatTheReaderBrings(t *testing.T) {
	r := testreg.New(t, true)
	r.Examine("alpha", "1.0.0", "")
	r.Publish()
	data := r.Read(passportFile)
	good := pin(r)

	opts := good
	opts.Issuer = "https://other.example"
	expect(t, data, opts, verify.Invalid, verify.CheckIssuer, "other.example")
	opts = good
	opts.Subject = "beta"
	expect(t, data, opts, verify.Invalid, verify.CheckSubject, "about alpha")
	opts = good
	opts.Keys = pin(testreg.New(t, false)).Keys
	expect(t, data, opts, verify.Invalid, verify.CheckKey, "not among the pinned keys")
	opts = good
	opts.TrustedRoot = nil
	expect(t, data, opts, verify.Unknown, verify.CheckAnchor, "does not list")
	_, err := verify.Passport(data, verify.Options{Issuer: testreg.Issuer})
	if err == nil {
		t.Error("it verifies without keys")
	}

	crlf := bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	r.Check(err)
	r.Log.Close() // The reader is offline.
	expect(t, utf16, good, verify.Valid, verify.CheckDisplay, "follows")
	duplicated := bytes.Replace(data, []byte(`"tier"`), []byte(`"tier": "REJECTED", "tier"`), 1)
	expect(t, duplicated, good, verify.Invalid, verify.CheckFormat, "duplicate key")
	padded := append(data, bytes.Repeat([]byte(" "), verify.MaxSize)...)
	expect(t, padded, good, verify.Invalid, verify.CheckFormat, "too large")
}

func TestCheckpointAnchor(t *testing.T) {
	r := testreg.New(t, true)
	r.Examine("alpha", "1.0.0", "")
	r.Log.Fail(fakelog.Down)
	r.Publish()
	r.Log.Fail()
	// The key is lost, so the receipt can never have an anchor of its own.
	r.Check(os.Remove(r.KeyFile))
	r.Do(func(open *workspace.Workspace) (any, error) {
		return keys.Rotate(t.Context(), open, keys.RotateOptions{Lost: true})
	})
	r.Publish()
	data := r.Read(passportFile)
	expect(t, data, pin(r), verify.Valid, verify.CheckAnchor, "existed by")
	hasNoOwnAnchor := regexp.MustCompile(`"transparency_anchor": ?null`).Match(data)
	if !hasNoOwnAnchor || !bytes.Contains(data, []byte("anchored through a checkpoint")) {
		t.Errorf("got %s", data)
	}
}

func TestKeyLifeCycle(t *testing.T) {
	r := testreg.New(t, false)
	firstPin := pin(r)
	r.Examine("alpha", "1.0.0", "")
	r.Publish()
	saved := r.Read(passportFile)
	thief := r.Copy(t)
	r.Examine("beta", "1.0.0", "")
	r.Withdraw("beta")
	old := r.Rotate()
	r.Rotate()
	r.Publish()
	expect(t, r.Read(passportFile), firstPin, verify.Valid, verify.CheckKey, "is retired, and this was sealed before")

	// A copy from before the rotation needs the log to place it in the final tree.
	opts := pin(r)
	expect(t, saved, opts, verify.Unknown, verify.CheckKey, "has retired since this copy was saved")
	opts.ReadTile = func(path string) ([]byte, error) { return os.ReadFile(r.Path("site/log/" + path)) }
	expect(t, saved, opts, verify.Valid, verify.CheckKey, "sealed before")

	thief.Examine("alpha", "2.0.0", "")
	thief.Publish()
	expect(t, thief.Read(passportFile), opts, verify.Invalid, verify.CheckKey, "is not among the 5 leaves")
	thief.Rotate()
	thief.Publish()
	expect(t, thief.Read(passportFile), opts, verify.Invalid, verify.CheckInclusion, "no trusted key signed the checkpoint")

	r.Do(func(open *workspace.Workspace) (any, error) { return keys.Revoke(t.Context(), open, old.ID, "") })
	r.Publish()
	expect(t, r.Read(passportFile), pin(r), verify.Invalid, verify.CheckKey, "signed by a revoked key")
	expect(t, saved, pin(r), verify.Invalid, verify.CheckKey, "signed by a revoked key")
	opts = pin(r)
	opts.Subject = "beta"
	expect(t, r.Read("site/e/beta/passport.json"), opts, verify.Valid, verify.CheckKey, "stays in force")
	r.Examine("alpha", "1.0.0", "")
	r.Publish()
	expect(t, r.Read(passportFile), pin(r), verify.Valid, verify.CheckKey, "is active")
	expect(t, r.Read(passportFile), firstPin, verify.Invalid, verify.CheckKey, "pin again")
}

func TestTheNoticeOfVersion1IsChecked(t *testing.T) {
	r := testreg.NewFormat1(t, false)
	r.Examine("alpha", "1.0.0", "")
	r.SealInFormat1()
	r.PublishInFormat1()
	expect(t, r.Read(passportFile), pin(r), verify.Valid, verify.CheckFormat, "version 1")
	r.Edit(passportFile, "It does not show", "It does show")
	expect(t, r.Read(passportFile), pin(r), verify.Invalid, verify.CheckDisplay, "notice")
}
