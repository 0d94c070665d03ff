package verify_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/verify"
)

// fuzzSaved wants a changed copy of a saved file to be refused, or to say what it said.
func fuzzSaved(f *testing.F, name string, claims func([]byte, verify.Options) (claims any, valid bool)) {
	r := frozen.Registry(f)
	saved := frozen.Saved(f).Read(name)
	keys, err := verify.ParseKeys(r.Read("keys/jwks.json"))
	r.Check(err)
	root, err := verify.ParseTrustedRoot(r.Read("keys/trusted_root.json"))
	r.Check(err)
	opts := verify.Options{Issuer: "https://registry.example", Keys: keys, TrustedRoot: root}
	want, valid := claims(saved, opts)
	if !valid {
		f.Fatalf("%s is not valid", name)
	}
	f.Add(uint(1), uint8(0), []byte(`"x":1,`))
	f.Add(uint(len(saved)/2), uint8(1), []byte("0"))
	f.Fuzz(func(t *testing.T, at uint, cut uint8, patch []byte) {
		start := int(at % uint(len(saved)))
		changed := bytes.Join([][]byte{saved[:start], saved[min(len(saved), start+int(cut)):]}, patch)
		got, valid := claims(changed, opts)
		if valid && !reflect.DeepEqual(got, want) {
			t.Errorf("it is valid, and claims %+v instead of %+v", got, want)
		}
	})
}

func FuzzBundleClaimsNothingNew(f *testing.F) {
	fuzzSaved(f, "bundle.json", func(data []byte, opts verify.Options) (any, bool) {
		r, err := verify.TrustPassport(data, opts)
		if err != nil {
			return nil, false
		}
		return r.Claims, r.Valid
	})
}

func FuzzPassportClaimsNothingNew(f *testing.F) {
	fuzzSaved(f, "notes.json", func(data []byte, opts verify.Options) (any, bool) {
		r, err := verify.Passport(data, opts)
		if err != nil {
			return nil, false
		}
		return r.Claims, r.Verdict == verify.Valid
	})
}
