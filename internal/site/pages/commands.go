package pages

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/sitedata"
)

const rootFile = "verify/trusted_root.json"

func pemFile(keyID string) string { return "log/keys/" + keyID + ".pem" }

// commands are three ways to check a page, ready to paste into a POSIX shell. They may be
// pasted again on any later day, and never replace keys or a checkpoint that the reader has.
type commands struct {
	Passport, Cosign, Rebuild string
	// Anchored says whether cosign checks a Rekor entry, or only a signature.
	Anchored bool
}

// writeTrustFiles emits what those commands and the browser's verifier fetch.
func (r *Renderer) writeTrustFiles() error {
	for _, key := range r.ledger.Keys.Keys {
		der, err := x509.MarshalPKIXPublicKey(key.Issuer)
		if err == nil {
			err = r.out.WriteBytes(pemFile(key.ID), pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
		}
		if err != nil {
			return err
		}
	}
	return r.out.WriteBytes(rootFile, r.trustedRoot)
}

func loadTrustedRoot(fsys fs.FS) ([]byte, error) {
	root, err := text.ReadFS(fsys, store.RootFile, anchor.MaxRootSize)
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

func (s *script) url(name string) string { return text.ShellWords(s.base + "/" + name) }

// get fetches files that are to be checked.
func (s *script) get(names ...string) {
	for _, name := range names {
		s.linef("curl -gfsSLO %s", s.url(name))
	}
}

// keep fetches a file that the reader trusts, unless the reader has it. Fetching it again
// would let a site that has swapped its keys vouch for itself.
func (s *script) keep(name string) {
	s.linef("test -e %s || curl -gfsSLO %s", path.Base(name), s.url(name))
}

// reach returns the flag without which passport refuses to contact the site, if it needs one.
func (s *script) reach() string {
	u, err := url.Parse(s.base)
	if err != nil || looksPublic(u) {
		return ""
	}
	return " --allow-private"
}

// looksPublic goes by the URL alone, since a build has no network. It takes no bare
// address for public: the flag admits only the origin that is named, so it does no harm.
func looksPublic(u *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if _, err := netip.ParseAddr(host); err == nil || u.Scheme != "https" {
		return false
	}
	return !slices.Contains([]string{"", ".localhost", ".local", ".internal", ".lan", ".arpa"}, path.Ext(host))
}

func (s *script) done() string { return strings.TrimSpace(s.String()) }

// withRoot fetches the registry's trusted root, if its anchors are in a log that the
// command's own root lacks, and returns the flag that names it.
func (r *Renderer) withRoot(s *script) string {
	if !r.usesPrivateLog {
		return ""
	}
	s.keep(rootFile)
	return " --trusted-root trusted_root.json"
}

func usesPrivateLog(l *ledger.Ledger) bool {
	private := func(a *ledger.Anchor) bool { return a != nil && !anchor.Sigstore().Lists(a.Facts.LogURL) }
	return slices.ContainsFunc(l.Epochs, func(ep *ledger.Epoch) bool { return private(ep.Anchor) }) ||
		slices.ContainsFunc(l.Entries, func(e *ledger.Entry) bool { return private(e.Anchor) })
}

// withTrust keeps all that a reader trusts, and returns the flags that name it.
func (r *Renderer) withTrust(s *script) string {
	s.keep(sitedata.JWKSFile)
	root := r.withRoot(s)
	return "--jwks jwks.json" + root + " --issuer " + text.ShellWords(r.ledger.Issuer)
}

// auditCommands hold the log to the checkpoint that the last audit saved.
func (r *Renderer) auditCommands() string {
	s := &script{base: r.config.BaseURL}
	trust := r.withTrust(s)
	audit := fmt.Sprintf("passport audit %s%s \\\n  %s", text.ShellWords(s.base), s.reach(), trust)
	if r.ledger.Latest() == nil {
		s.linef("%s", audit)
		return s.done()
	}
	s.linef("%s \\\n  --save checkpoint.txt $(test ! -e checkpoint.txt || echo --since=checkpoint.txt)", audit)
	return s.done()
}

// rebuildCommands audit the site instead, if the registry names no repository.
func (r *Renderer) rebuildCommands() string {
	repository := r.config.CloneURL()
	if repository == "" {
		return r.auditCommands()
	}
	s := &script{base: r.config.BaseURL}
	s.keep(sitedata.JWKSFile)
	s.linef("clone=$(mktemp -d)")
	s.linef(`git clone %s "$clone"`, text.ShellWords(repository))
	s.linef(`passport audit "$clone" --jwks jwks.json &&`)
	s.linef(`  passport -C "$clone" reproduce %s%s`, text.ShellWords(s.base), s.reach())
	return s.done()
}

func (r *Renderer) mcpCommands() string {
	s := &script{base: r.config.BaseURL}
	trust := r.withTrust(s)
	s.linef("passport mcp %s%s %s", text.ShellWords(s.base), s.reach(), trust)
	return s.done()
}

// exampleCommands verify the first passport that rests on no revoked key, if there is one.
func (r *Renderer) exampleCommands() string {
	underRevokedKey := func(signed *receipt.Receipt) bool { return r.ledger.KeyRevoked(signed.KeyID) }
	for _, summary := range r.summaries {
		if slices.ContainsFunc(r.ledger.Standing(summary.Slug).Receipts, underRevokedKey) {
			continue
		}
		s := &script{base: r.config.BaseURL}
		trust := r.withTrust(s)
		s.linef("passport verify %s%s \\\n  %s", s.url(passport.File(summary.Slug)), s.reach(), trust)
		return s.done()
	}
	return ""
}

// A verifyPage is the commands of the page that checks a file.
type verifyPage struct{ Example, Rebuild string }

// String is what a template gets that prints the page's commands as one block.
func (p verifyPage) String() string { return p.Rebuild }

func (r *Renderer) verifyPage() verifyPage {
	return verifyPage{Example: r.exampleCommands(), Rebuild: r.rebuildCommands()}
}

func (r *Renderer) commandsFor(p *passport.Passport, hasBundle bool) commands {
	slug := p.Subject.Slug
	s := &script{base: r.config.BaseURL}
	trust := r.withTrust(s)
	files := []string{passport.File(slug)}
	if hasBundle {
		files = append(files, snapshot.BundleFile(slug))
	}
	s.get(files...)
	for _, file := range files {
		s.linef("passport verify %s --subject %s \\\n  %s", path.Base(file), slug, trust)
	}
	c := commands{Passport: s.done(), Rebuild: r.rebuildCommands()}
	c.Cosign, c.Anchored = r.cosignCommands(p)
	return c
}

// p256Prefix is the base64 of what precedes x and y in a P-256 SubjectPublicKeyInfo (RFC 5480).
const p256Prefix = "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE"

// pemFromJWKS writes one key of the reader's own jwks.json as PEM, and returns the file's
// name. The site's PEM would verify whatever a site with swapped keys has signed.
func (s *script) pemFromJWKS(keyID string) string {
	name := keyID + ".from-jwks.pem"
	s.keep(sitedata.JWKSFile)
	s.linef("{ echo '-----BEGIN PUBLIC KEY-----'")
	s.linef(`  jq -r '(.keys[] | select(.kid == "%s")) // error("jwks.json lacks this key")`, keyID)
	s.linef(`    | "%s", .x + "=", .y + "="' jwks.json |`, p256Prefix)
	s.linef(`    tr _- /+ | while read -r part; do echo "$part" | base64 -d; done | base64`)
	s.linef("  echo '-----END PUBLIC KEY-----'; } > %s", name)
	return name
}

// newestReceipt returns the jq paths of a passport's newest receipt and of its proofs.
func newestReceipt(p *passport.Passport) (item, envelope string, proofs passport.Proofs) {
	id, item, list := p.LogOrder[len(p.LogOrder)-1], "", []passport.Evidence(nil)
	switch {
	case p.Agent != nil:
		item, list = ".agent.receipts", p.Agent.Receipts
	case p.Service != nil:
		item, list = ".observations", p.Observations
	default:
		if i := slices.IndexFunc(p.Results, func(r passport.Result) bool { return string(r.ReceiptID) == id }); i >= 0 {
			return fmt.Sprintf(".results[%d]", i), ".connection_receipt", p.Results[i].Proofs
		}
		item, list = ".lifecycle_receipts", p.LifecycleReceipts
	}
	return item + "[-1]", ".receipt", list[len(list)-1].Proofs
}

func (r *Renderer) cosignCommands(p *passport.Passport) (commands string, anchored bool) {
	item, envelope, proofs := newestReceipt(p)
	receipts := r.ledger.Standing(p.Subject.Slug).Receipts
	s, keyID := &script{base: r.config.BaseURL}, receipts[len(receipts)-1].KeyID
	if proofs.CheckpointAnchor != nil {
		keyID = proofs.CheckpointAnchor.KeyID
	}
	key := s.pemFromJWKS(keyID)
	s.get(passport.File(p.Subject.Slug))
	s.linef("jq '%s' passport.json > item.json", item)
	if proofs.Facts() == nil {
		s.linef(`jq -j '%s | (.detached_jws | split(".")[0]) + "." + (.payload | tojson)' item.json > signed.txt`, envelope)
		s.linef(`jq -j '%s.detached_jws | split(".")[2] + "=="' item.json | tr _- /+ > signature.txt`, envelope)
		s.linef("cosign verify-blob --key %s \\\n  --signature signature.txt --insecure-ignore-tlog signed.txt", key)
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
	s.linef("cosign verify-blob --key %s%s \\\n  --bundle anchor.json%s signed.txt", key, root, timestamps)
	return s.done(), true
}

func (r *Renderer) writeVerifyPage() error {
	return r.page("verify/index.html", "verify.html", view{Title: "Verify a file", Page: r.verifyPage()})
}
