package merkle

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/note"
)

func grow(size int, salt string) *Tree {
	t := new(Tree)
	for i := range size {
		t.Append(NewLeaf(fmt.Append(nil, salt, i), "subject"))
	}
	return t
}

// rfc6962Root is section 2.1 of the RFC, word for word.
func rfc6962Root(leaves []Leaf) [32]byte {
	if len(leaves) == 1 {
		return sha256.Sum256(append([]byte{0}, leaves[0].Bytes()...))
	}
	k := 1
	for 2*k < len(leaves) {
		k *= 2
	}
	left, right := rfc6962Root(leaves[:k]), rfc6962Root(leaves[k:])
	return sha256.Sum256(slices.Concat([]byte{1}, left[:], right[:]))
}

func TestEveryLeafOfEverySmallTree(t *testing.T) {
	tree := grow(40, "")
	for size := int64(1); size <= tree.Size(); size++ {
		head := tree.Head(size)
		if head.Root != rfc6962Root(tree.Leaves(0, size)) {
			t.Fatalf("size %d: the root is not RFC 6962's", size)
		}
		for i, leaf := range tree.Leaves(0, size) {
			proof := tree.Prove(int64(i), size)
			if err := head.Includes(leaf, int64(i), proof); err != nil {
				t.Fatalf("leaf %d of %d: %v", i, size, err)
			}
			if head.Includes(leaf, int64(i)+1, proof) == nil {
				t.Fatalf("leaf %d of %d is also proven one place later", i, size)
			}
			leaf.Subject = SubjectHash("another")
			if head.Includes(leaf, int64(i), proof) == nil {
				t.Fatalf("leaf %d of %d is also proven for another subject", i, size)
			}
		}
	}
}

func TestTilesProveConsistency(t *testing.T) {
	tree, fork := grow(600, ""), grow(600, "fork")
	sizes := []int64{3, 256, 300, 520, 600}
	files := maps.Collect(tree.Tiles(sizes))
	want := []string{
		"tile/0/000", "tile/0/001", "tile/0/002.p/8", "tile/0/002.p/88", "tile/1/000.p/1", "tile/1/000.p/2",
		"tile/entries/000", "tile/entries/001", "tile/entries/002.p/8", "tile/entries/002.p/88",
	}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
		t.Errorf("tiles are %q, want %q", got, want)
	}
	if entry, _, err := torchwood.ReadTileEntry(files["tile/entries/001"]); err != nil || !slices.Equal(entry, tree.leaves[256].Bytes()) {
		t.Errorf("the second bundle starts with %x, %v", entry, err)
	}
	src := TileSource(func(path string) ([]byte, error) {
		if data, ok := files[path]; ok {
			return data, nil
		}
		return nil, fs.ErrNotExist
	})
	for i, newer := range sizes {
		for _, older := range sizes[:i+1] {
			if ok, err := src.Extends(tree.Head(newer), tree.Head(older)); !ok || err != nil {
				t.Errorf("%d does not extend %d: %v", newer, older, err)
			}
			if ok, _ := src.Extends(tree.Head(newer), fork.Head(older)); ok {
				t.Errorf("%d extends a fork at %d", newer, older)
			}
		}
	}
}

func TestAWitnessCanCosign(t *testing.T) {
	skey, vkey, err := note.GenerateKey(rand.Reader, "example.org/registry")
	if err != nil {
		t.Fatal(err)
	}
	signer, verifier := must(note.NewSigner(skey)), must(note.NewVerifier(vkey))
	signed := must(SignCheckpoint(grow(5, "").Head(5), signer))

	witness := must(torchwood.NewCosignatureSigner("witness.example", ed25519.NewKeyFromSeed(make([]byte, 32))))
	cosigned := must(note.Sign(must(note.Open([]byte(signed.Note), note.VerifierList(verifier))), witness))
	c := must(ParseCheckpoint(string(cosigned)))
	if !c.SignedBy(verifier) || c.Head != signed.Head || !strings.Contains(c.Note, "— witness.example ") {
		t.Errorf("a cosigned checkpoint does not verify:\n%s", cosigned)
	}
	if must(ParseCheckpoint(strings.Replace(signed.Note, "\n5\n", "\n4\n", 1))).SignedBy(verifier) {
		t.Error("an edited checkpoint verifies")
	}
}

func FuzzCheckpointHasOneSpelling(f *testing.F) {
	const root = "nND/nri/U0xuHUrYSy0HtMeal2vzD9V4k/BO79C+QeI="
	for _, body := range []string{"o\n5\n" + root, "o\n05\n" + root, "o\n5\n" + root + "\nextension", "o\n5\n" + root + "\r"} {
		f.Add(body + "\n\n— o AAAA\n")
	}
	f.Fuzz(func(t *testing.T, signed string) {
		if c, err := ParseCheckpoint(signed); err == nil && !strings.HasPrefix(signed, string(c.Body())+"\n") {
			t.Errorf("%q was read as %q", signed, c.Body())
		}
	})
}
