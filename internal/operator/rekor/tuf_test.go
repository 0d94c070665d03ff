package rekor_test

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sigstore/sigstore/pkg/signature"
	"github.com/theupdateframework/go-tuf/v2/metadata"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/signed/anchor"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// repository returns a TUF repository whose one target is a trusted root.
func repository(t *testing.T, expires time.Time) fstest.MapFS {
	return repositoryOf(t, expires, map[string][]byte{"trusted_root.json": anchor.SigstoreRoot})
}

func repositoryOf(t *testing.T, expires time.Time, contents map[string][]byte) fstest.MapFS {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	signer := must(signature.LoadSigner(private, crypto.Hash(0)))
	later := time.Now().Add(time.Hour)
	root := metadata.Root(later)
	targets := metadata.Targets(later)
	snapshot := metadata.Snapshot(later)
	timestamp := metadata.Timestamp(expires)
	root.Signed.ConsistentSnapshot = false
	for _, role := range []string{"root", "targets", "snapshot", "timestamp"} {
		if err := root.Signed.AddKey(must(metadata.KeyFromPublicKey(public)), role); err != nil {
			t.Fatal(err)
		}
	}
	files := fstest.MapFS{}
	for name, data := range contents {
		targets.Signed.Targets[name] = must(metadata.TargetFile().FromBytes(name, data, "sha256"))
		files["targets/"+name] = &fstest.MapFile{Data: data}
	}
	for name, role := range map[string]interface {
		Sign(signature.Signer) (*metadata.Signature, error)
		ToBytes(bool) ([]byte, error)
	}{"1.root.json": root, "targets.json": targets, "snapshot.json": snapshot, "timestamp.json": timestamp} {
		must(role.Sign(signer))
		files[name] = &fstest.MapFile{Data: must(role.ToBytes(false))}
	}
	return files
}

func TestTUF(t *testing.T) {
	fresh := time.Now().Add(time.Hour)
	edited := repository(t, fresh)
	foreign := repository(t, fresh)
	edited["targets/trusted_root.json"].Data = bytes.Replace(anchor.SigstoreRoot, []byte("rekor."), []byte("other."), 1)
	foreign["1.root.json"] = repository(t, fresh)["1.root.json"]

	for name, files := range map[string]fstest.MapFS{
		"good": repository(t, fresh), "edited target": edited, "another root": foreign, "expired": repository(t, time.Now().Add(-time.Hour)),
	} {
		mirror := httptest.NewServer(http.FileServerFS(files))
		got, err := rekor.TUF{Mirror: mirror.URL, Root: files["1.root.json"].Data}.Fetch(t.Context(), content.RekorV1)
		good := name == "good"
		if (err == nil) != good || good && !bytes.Equal(got.TrustedRoot, anchor.SigstoreRoot) {
			t.Errorf("%s: got %d bytes, %v", name, len(got.TrustedRoot), err)
		}
		mirror.Close()
	}
}
