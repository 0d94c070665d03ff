package witness_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/witness"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newCheckpoint returns a checkpoint that a new key signed, and that key.
func newCheckpoint(size int64) (checkpoint *merkle.Checkpoint, vkey string) {
	private, vkey, _ := note.GenerateKey(rand.Reader, "registry.example")
	return must(merkle.SignCheckpoint(merkle.Head{Size: size}, must(note.NewSigner(private)))), vkey
}

func TestEverySetOfCosigners(t *testing.T) {
	checkpoint, _ := newCheckpoint(5)
	names := []string{"x1", "x2", "x3", "y1", "y2"}
	var file string
	var lines []witness.Line
	for _, name := range names {
		cosigner := fakewitness.NewCosigner(name + ".example")
		if name == "y2" {
			cosigner = fakewitness.NewMLDSACosigner(name + ".example")
		}
		file += fmt.Sprintf("witness\t%s  %s\n", name, cosigner.VKey)
		lines = append(lines, cosigner.Cosign(checkpoint))
	}
	file += "  # A comment.\ngroup x 2 x1 x2 x3\ngroup y any y1 y2\ngroup both all x y\nquorum both"
	policy := must(witness.ParsePolicy([]byte(file)))

	for set := range 1 << len(names) {
		var want []string
		var present []witness.Line
		count := map[byte]int{}
		for i, name := range names {
			if set>>i&1 == 1 {
				want = append(want, name)
				present = append(present, lines[i], lines[i]) // A repeated line counts once.
				count[name[0]]++
			}
		}
		cosigners, err := policy.Check(witness.Append(checkpoint, present))
		isMet := count['x'] >= 2 && count['y'] >= 1
		if (err == nil) != isMet || problem.KindOf(err) != problem.Unknown || !slices.Equal(cosigners, want) {
			t.Errorf("with %v: got %v, %v", want, cosigners, err)
		}
	}
}

func TestLinesThatDoNotCount(t *testing.T) {
	checkpoint, logKey := newCheckpoint(5)
	other, otherKey := newCheckpoint(6)
	cosigner := fakewitness.NewCosigner("w.example")
	good := cosigner.Cosign(checkpoint)
	namesake := fakewitness.NewCosigner("w.example").Cosign(checkpoint)
	for name, c := range map[string]struct {
		logs  string
		lines []witness.Line
		want  problem.Kind
	}{
		"among others":           {lines: []witness.Line{namesake, "junk", good}},
		"by a namesake":          {lines: []witness.Line{namesake}, want: problem.Unknown},
		"of another checkpoint":  {lines: []witness.Line{cosigner.Cosign(other)}, want: problem.Invalid},
		"false after a good one": {lines: []witness.Line{good, cosigner.Cosign(other)}, want: problem.Invalid},
		"one of the logs":        {logs: "log " + otherKey + "\nlog " + logKey + "\n", lines: []witness.Line{good}},
		"another log":            {logs: "log " + otherKey + "\n", lines: []witness.Line{good}, want: problem.Unknown},
	} {
		policy := must(witness.ParsePolicy([]byte(c.logs + "witness w " + cosigner.VKey + "\nquorum w\n")))
		_, err := policy.Check(witness.Append(checkpoint, c.lines))
		if (err == nil) != (c.want == 0) || err != nil && problem.KindOf(err) != c.want {
			t.Errorf("%s: got %v, want exit %d", name, err, c.want)
		}
	}
}

func TestFaultyPolicies(t *testing.T) {
	a := fakewitness.NewCosigner("a.example").VKey
	ab := "witness a " + a + "\nwitness b " + fakewitness.NewCosigner("b.example").VKey + "\n"
	many := func(count int, newCosigner func(string) *fakewitness.Cosigner) (file string) {
		for i := range count {
			file += fmt.Sprintf("witness w%d %s\n", i, newCosigner("w.example").VKey)
		}
		return file
	}
	for _, c := range []struct{ file, want string }{
		{ab, "there is no quorum"},
		{ab + "quorum a\nquorum b", "line 4: a policy has only one quorum"},
		{"quorum a\n" + ab, `line 1: no earlier line defines "a"`},
		{ab + "witness c " + a, "line 3: an earlier witness has the same key"},
		{ab + "group g 2 a a", "would count twice"},
		{ab + "group g any a\ngroup h all g a", "would count twice"},
		{ab + "group g any g", `no earlier line defines "g"`},
		{ab + "group g any none", `no earlier line defines "none"`},
		{ab + "group g 0 a b", "a number from 1 to 2"},
		{ab + "group g 3 a b", "a number from 1 to 2"},
		{ab + "group g all", `want "group NAME`},
		{ab + "group a any b", `the name "a" is taken`},
		{"witness none " + a, `the name "none" is taken`},
		{"witness a x" + a, "the key's id does not match"},
		{"witness a " + a[:len(a)-4], "want an Ed25519 or ML-DSA-44 verifier key"},
		{"log " + a, "want an Ed25519 verifier key"},
		{"<html>", "want log, witness, group or quorum"},
		{many(33, fakewitness.NewCosigner), "at most 32 witnesses"},
		{many(17, fakewitness.NewMLDSACosigner), "at most 16 ML-DSA witnesses"},
		{strings.Repeat("\n", witness.MaxPolicySize+1), "at most 131072 bytes"},
	} {
		_, err := witness.ParsePolicy([]byte(c.file))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheLargestPolicyFitsInACheckpoint(t *testing.T) {
	checkpoint, _ := newCheckpoint(5)
	name := strings.Repeat("w", 255)
	var lines []witness.Line
	for range 16 {
		lines = append(lines, fakewitness.NewCosigner(name).Cosign(checkpoint), fakewitness.NewMLDSACosigner(name).Cosign(checkpoint))
	}
	selected := witness.Select(checkpoint, slices.Concat(lines, lines, witness.LinesOf(checkpoint)))
	if len(selected) != len(lines) {
		t.Errorf("got %d lines of %d", len(selected), len(lines))
	}
}

func TestSelectKeepsACheckpointReadable(t *testing.T) {
	checkpoint, logKey := newCheckpoint(5)
	for count, newCosigner := range map[int]func(string) *fakewitness.Cosigner{120: fakewitness.NewCosigner, 25: fakewitness.NewMLDSACosigner} {
		var lines []witness.Line
		for range count {
			lines = append(lines, newCosigner("w.example").Cosign(checkpoint))
		}
		served, err := merkle.ParseCheckpoint(witness.Append(checkpoint, witness.Select(checkpoint, lines)).Note)
		if err != nil || !served.SignedBy(must(note.NewVerifier(logKey))) {
			t.Errorf("with %d lines, the checkpoint cannot be read: %v", count, err)
		}
	}
}

func FuzzPolicy(f *testing.F) {
	checkpoint, _ := newCheckpoint(5)
	f.Add("witness a " + fakewitness.NewCosigner("a.example").VKey + "\ngroup g any a\nquorum g\n")
	f.Fuzz(func(t *testing.T, file string) {
		policy, err := witness.ParsePolicy([]byte(file))
		if err != nil {
			return
		}
		if _, err := policy.Check(checkpoint); err == nil && !strings.Contains(file, "none") {
			t.Errorf("a checkpoint without cosignatures meets %q", file)
		}
	})
}
