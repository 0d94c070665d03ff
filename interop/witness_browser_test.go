//go:build interop

package interop

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/verify"
)

// cosignedAndForked returns a registry that the witness ash has cosigned, and a fork of it that ash has not.
func cosignedAndForked(t *testing.T) (cosigned, forked *testreg.Registry, ash *fakewitness.Witness) {
	cosigned = testreg.New(t, false)
	ash = cosigned.AddWitnesses("ash")[0]
	cosigned.Observe("notes", 1)
	cosigned.Publish()
	forked = cosigned.Copy(t)
	forked.Observe("notes", 3)
	forked.Seal()
	cosigned.Observe("notes", 2)
	cosigned.Publish()
	cosigned.Observe("later", 1)
	cosigned.Publish()
	return cosigned, forked, ash
}

func TestVerifiersAgreeOnWitnesses(t *testing.T) {
	t.Parallel()
	r, forked, ash := cosignedAndForked(t)
	site := buildSite(r)
	forkedSite := buildSite(forked)
	unsealed := r.Copy(t)
	unsealed.Observe("notes", 1)
	read := func(site, name string) []byte {
		data, err := os.ReadFile(site + "/e/notes/" + name)
		r.Check(err)
		return data
	}
	borrowed := ash.Cosign(r.Ledger().Latest().Checkpoint)
	files := map[string][]byte{
		"passport":        read(site, "passport.json"),
		"bundle":          read(site, "bundle.json"),
		"credential":      read(site, "passport.vc.jwt"),
		"unsealed":        read(buildSite(unsealed), "passport.json"),
		"forked passport": read(forkedSite, "passport.json"),
		"forked bundle":   read(forkedSite, "bundle.json"),
		"borrowed line":   bytes.Replace(read(forkedSite, "passport.json"), []byte(`\n\n—`), []byte(`\n\n`+borrowed+`\n—`), 1),
	}

	ownKey, err := r.Key().WitnessVKey(merkle.Origin(testreg.Issuer))
	r.Check(err)
	otherKey, err := testreg.New(t, false).Key().WitnessVKey(merkle.Origin(testreg.Issuer))
	r.Check(err)
	both := ash.PolicyLine() + "witness birch " + fakewitness.NewCosigner("birch.example").VKey + "\n"
	policies := []string{
		"quorum none",
		both + "quorum ash",
		both + "quorum birch",
		both + "group g any ash birch\ngroup h 1 g\nquorum h",
		both + "group g all ash birch\nquorum g",
		both + "log " + ownKey + "\nquorum ash",
		both + "log " + otherKey + "\nquorum ash",
	}

	c := newComparison(t, site, site+"/jwks.json")
	c.opts.ReadPassport = verify.NewFSClient(os.DirFS(site)).ReadPassport(t.Context())
	verdicts := map[verify.Verdict]bool{}
	for _, policy := range policies {
		c.opts.WitnessPolicy, err = verify.ParseWitnessPolicy([]byte(policy))
		r.Check(err)
		for name, data := range files {
			verdicts[c.addAnyKind(name, data)] = true
			c.set.Vectors[len(c.set.Vectors)-1].WitnessPolicy = policy
		}
	}
	if len(verdicts) != 3 {
		t.Errorf("the files have only the verdicts %v", verdicts)
	}
	c.runBrowser(len(policies) * len(files))
}

func TestAVisitorRequiresWitnesses(t *testing.T) {
	t.Parallel()
	cosigned, forked, ash := cosignedAndForked(t)
	dir := &testreg.Registry{T: t, Dir: t.TempDir()}
	dir.Check(os.CopyFS(dir.Path("cosigned"), os.DirFS(buildSite(cosigned))))
	dir.Check(os.CopyFS(dir.Path("forked"), os.DirFS(buildSite(forked))))
	dir.Write("policy.txt", []byte("\uFEFFwitness ash "+ash.VKey+"\r\nquorum ash\r\n"))
	dir.Write("faulty.txt", []byte("quorum ash\n"))

	line := ash.PolicyLine()
	faulty := []string{
		line,
		line + "quorum ash\nquorum ash",
		line + "witness twin " + ash.VKey + "\nquorum ash",
		line + "group g 2 ash ash\nquorum g",
		line + "group g any ash\ngroup h all g ash\nquorum h",
		line + "group g 0 ash\nquorum g",
		line + "group g any none\nquorum g",
		"witness none " + ash.VKey + "\nquorum none",
		"witness ash x" + ash.VKey + "\nquorum ash",
		"log " + ash.VKey + "\nquorum none",
	}
	for _, policy := range faulty {
		if _, err := verify.ParseWitnessPolicy([]byte(policy)); err == nil {
			t.Errorf("the command accepts %q", policy)
		}
	}
	encoded, err := json.Marshal(faulty)
	dir.Check(err)
	dir.Write("faulty.json", encoded)
	mustRun(t, "node", "js/witnessed.js", dir.Dir)
}
