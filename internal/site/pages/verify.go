package pages

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io/fs"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/site/sitedata"
)

const trustedRootFile = "verify/trusted_root.json"

// A verifyPage holds the commands of the page that checks a file. Its template is verify.html.
type verifyPage struct {
	Example string
	Rebuild string
}

// String lets a registry's own template print the page's commands as one block, with {{.Page}}.
func (p verifyPage) String() string {
	return p.Rebuild
}

func (r *Renderer) writeVerifyPage() error {
	page := verifyPage{Example: r.exampleCommands(), Rebuild: r.rebuildCommands()}
	return r.writePage("verify/index.html", "verify.html", view{Title: "Verify a file", Page: page})
}

// writeTrustFiles writes each key as PEM, for other tools, and the trusted root, which the printed
// commands and the browser's verifier fetch.
func (r *Renderer) writeTrustFiles() error {
	for _, key := range r.ledger.Keys.Keys {
		der, err := x509.MarshalPKIXPublicKey(key.Issuer)
		if err != nil {
			return err
		}
		encoded := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})
		if err := r.out.WriteBytes(sitedata.LogDir+"/keys/"+key.ID+".pem", encoded); err != nil {
			return err
		}
	}
	return r.out.WriteBytes(trustedRootFile, r.trustedRoot)
}

// loadTrustedRoot returns the registry's own trusted root, or Sigstore's if it has none.
func loadTrustedRoot(fsys fs.FS) ([]byte, error) {
	root, err := text.ReadFS(fsys, store.RootFile, anchor.MaxRootSize)
	if errors.Is(err, fs.ErrNotExist) {
		return text.Read(bytes.NewReader(anchor.SigstoreRoot), anchor.MaxRootSize)
	}
	return root, err
}

// usesPrivateLog reports whether any anchor is in a log that Sigstore's root does not list.
func usesPrivateLog(l *ledger.Ledger) bool {
	isPrivate := func(a *ledger.Anchor) bool {
		return a != nil && !anchor.Sigstore().Lists(a.Facts.LogURL)
	}
	for _, epoch := range l.Epochs {
		if isPrivate(epoch.Anchor) {
			return true
		}
	}
	for _, entry := range history.All(l) {
		if isPrivate(entry.Anchor) {
			return true
		}
	}
	return false
}
