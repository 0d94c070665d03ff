package site

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/passport/passport/internal/anchor"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/snapshot"
	"github.com/passport/passport/internal/store"
	"github.com/passport/passport/internal/text"
)

const rootFile = "verify/trusted_root.json"

func pemFile(keyID string) string { return "log/keys/" + keyID + ".pem" }

// commands are three ways to check a page, ready to paste into a POSIX shell. URLs and
// slugs have no character that it would read.
type commands struct {
	Passport, Cosign, Rebuild string
	// Anchored says whether cosign checks a Rekor entry, or only a signature.
	Anchored bool
}

// toolFiles emits what those commands and the browser's verifier fetch.
func (r *renderer) toolFiles() error {
	for _, key := range r.ledger.Keys.Keys {
		der, err := x509.MarshalPKIXPublicKey(key.Issuer)
		if err == nil {
			err = r.emit(pemFile(key.ID), pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
		}
		if err != nil {
			return err
		}
	}
	return r.emitFile(File{Name: rootFile, Make: r.trustedRoot})
}

func (r *renderer) trustedRoot() ([]byte, error) {
	root, err := text.ReadFS(r.fsys, store.RootFile, anchor.MaxRootSize)
	if errors.Is(err, fs.ErrNotExist) {
		return text.Read(bytes.NewReader(anchor.SigstoreRoot), anchor.MaxRootSize)
	}
	return root, err
}

type script struct {
	strings.Builder
	base string
}

func (s *script) linef(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

func (s *script) get(names ...string) {
	for _, name := range names {
		s.linef("curl -fsSLO %s/%s", strings.NewReplacer("[", `\[`, "]", `\]`).Replace(s.base), name)
	}
}

func (s *script) done() string { return strings.TrimSpace(s.String()) }

// withRoot fetches the registry's trusted root, if its anchors are in a log that the
// command's own root lacks, and returns the flag that names it.
func (r *renderer) withRoot(s *script) string {
	if !r.privateLog {
		return ""
	}
	s.get(rootFile)
	return " --trusted-root trusted_root.json"
}

func usesPrivateLog(l *ledger.Ledger) bool {
	private := func(a *ledger.Anchor) bool { return a != nil && !anchor.Sigstore().Lists(a.Facts.LogURL) }
	return slices.ContainsFunc(l.Epochs, func(ep *ledger.Epoch) bool { return private(ep.Anchor) }) ||
		slices.ContainsFunc(l.Entries, func(e *ledger.Entry) bool { return private(e.Anchor) })
}

func (r *renderer) auditCommands() string {
	s := &script{base: r.config.BaseURL}
	s.get(JWKSFile)
	audit := fmt.Sprintf("passport audit %s --jwks jwks.json%s", r.config.BaseURL, r.withRoot(s))
	s.linef("%s --save checkpoint.txt\n# and on a later day:\n%[1]s --since checkpoint.txt", audit)
	return s.done()
}

func (r *renderer) rebuildCommands() string {
	return fmt.Sprintf("git clone %s registry\npassport -C registry audit\npassport -C registry reproduce %s", r.config.CloneURL(), r.config.BaseURL)
}

func (r *renderer) commandsFor(p *document.Passport, hasBundle bool) commands {
	slug, s := p.Subject.Slug, &script{base: r.config.BaseURL}
	files := []string{"passport.json"}
	if s.get(JWKSFile, document.File(slug)); hasBundle {
		s.get(snapshot.BundleFile(slug))
		files = append(files, "bundle.json")
	}
	root := r.withRoot(s)
	for _, file := range files {
		s.linef("passport verify %s --jwks jwks.json%s \\\n  --issuer %s --subject %s", file, root, r.ledger.Issuer, slug)
	}
	c := commands{Passport: s.done(), Rebuild: r.rebuildCommands()}
	c.Cosign, c.Anchored = r.cosignCommands(p)
	return c
}

// newestReceipt returns the jq paths of a passport's newest receipt and of its proofs.
func newestReceipt(p *document.Passport) (item, envelope string, proofs document.Proofs) {
	id, item, list := p.LogOrder[len(p.LogOrder)-1], "", []document.Evidence(nil)
	switch {
	case p.Agent != nil:
		item, list = ".agent.receipts", p.Agent.Receipts
	case p.Service != nil:
		item, list = ".observations", p.Observations
	default:
		if i := slices.IndexFunc(p.Results, func(r document.Result) bool { return string(r.ReceiptID) == id }); i >= 0 {
			return fmt.Sprintf(".results[%d]", i), ".connection_receipt", p.Results[i].Proofs
		}
		item, list = ".lifecycle_receipts", p.LifecycleReceipts
	}
	return item + "[-1]", ".receipt", list[len(list)-1].Proofs
}

func (r *renderer) cosignCommands(p *document.Passport) (commands string, anchored bool) {
	item, envelope, proofs := newestReceipt(p)
	receipts := r.ledger.Standing(p.Subject.Slug).Receipts
	s, keyID := &script{base: r.config.BaseURL}, receipts[len(receipts)-1].KeyID
	if proofs.CheckpointAnchor != nil {
		keyID = proofs.CheckpointAnchor.KeyID
	}
	s.get(document.File(p.Subject.Slug), pemFile(keyID))
	s.linef("jq '%s' passport.json > item.json", item)
	if proofs.Facts() == nil {
		s.linef(`jq -j '%s | (.detached_jws | split(".")[0]) + "." + (.payload | tojson)' item.json > signed.txt`, envelope)
		s.linef(`jq -j '%s.detached_jws | split(".")[2] + "=="' item.json | tr _- /+ > signature.txt`, envelope)
		s.linef("cosign verify-blob --key %s.pem \\\n  --signature signature.txt --insecure-ignore-tlog signed.txt", keyID)
		return s.done(), false
	}
	artifact, bundle, timestamps := envelope+".payload", ".transparency_anchor.bundle", ""
	if proofs.CheckpointAnchor != nil {
		artifact, bundle = ".checkpoint_anchor.checkpoint", ".checkpoint_anchor.anchor.bundle"
	}
	if proofs.Facts().TimestampedAt != nil {
		timestamps = " --use-signed-timestamps"
	}
	s.linef("jq -cj %s item.json > signed.txt\njq %s item.json > anchor.json", artifact, bundle)
	root := r.withRoot(s)
	s.linef("cosign verify-blob --key %s.pem%s \\\n  --bundle anchor.json%s signed.txt", keyID, root, timestamps)
	return s.done(), true
}
