package pages

import (
	"path"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/site/sitedata"
)

// checkCommands are the three ways to check a passport that its page prints.
type checkCommands struct {
	Passport string
	Cosign   string
	Rebuild  string
	// Anchored is set if the cosign commands check a Rekor entry, and not only a signature.
	Anchored bool
}

func (r *Renderer) checkCommandsFor(p *passport.Passport, hasBundle bool) checkCommands {
	newest := newestReceiptOf(p)
	return checkCommands{
		Passport: r.verifyCommands(p, hasBundle),
		Cosign:   r.cosignCommands(p.Subject.Slug, newest),
		Rebuild:  r.rebuildCommands(),
		Anchored: newest.proofs.Facts() != nil,
	}
}

// verifyCommands download a subject's passport and its bundle, and verify them.
func (r *Renderer) verifyCommands(p *passport.Passport, hasBundle bool) string {
	slug := p.Subject.Slug
	files := []string{passport.File(slug)}
	if hasBundle {
		files = append(files, snapshot.BundleFile(slug))
	}

	s := r.newScript()
	trustFlags := s.downloadTrust()
	for _, file := range files {
		s.download(file)
	}
	for _, file := range files {
		completeFlag := ""
		if file == passport.File(slug) && provesComplete(p) {
			completeFlag = " --require-complete"
		}
		s.linef(`passport verify %s --subject %s%s \`, path.Base(file), slug, completeFlag)
		s.linef(`  %s`, trustFlags)
	}
	return s.String()
}

// provesComplete reports whether a passport has the proof of its entry, and no round that is unsealed.
func provesComplete(p *passport.Passport) bool {
	if p.Head == nil || p.Head.Entry == nil {
		return false
	}
	isUnsealed := func(round passport.Confirmation) bool { return round.Inclusion == nil }
	return p.Service == nil || !slices.ContainsFunc(p.Rounds, isUnsealed)
}

// auditCommands audit the site, and check that its log extends the checkpoint that the reader's
// last audit saved.
func (r *Renderer) auditCommands() string {
	s := r.newScript()
	trustFlags := s.downloadTrust()
	s.linef(`passport audit %s%s \`, s.siteURL(), s.allowPrivateFlag())
	if r.ledger.Latest() == nil {
		s.linef(`  %s`, trustFlags) // There is no checkpoint to save yet.
		return s.String()
	}
	s.linef(`  %s \`, trustFlags)
	s.linef(`  --save checkpoint.txt $(test ! -e checkpoint.txt || echo --since=checkpoint.txt)`)
	return s.String()
}

// rebuildCommands clone the registry, audit the clone and compare its build with the site. If the
// registry names no repository, they audit the site instead.
func (r *Renderer) rebuildCommands() string {
	repository := r.config.CloneURL()
	if repository == "" {
		return r.auditCommands()
	}
	s := r.newScript()
	s.downloadOnce(sitedata.JWKSFile)
	s.linef(`clone=$(mktemp -d)`)
	s.linef(`git clone %s "$clone"`, text.ShellWords(repository))
	s.linef(`passport audit "$clone" --jwks jwks.json &&`)
	s.linef(`  passport -C "$clone" reproduce %s%s`, s.siteURL(), s.allowPrivateFlag())
	return s.String()
}

// mcpCommands serve the site's files as MCP tools.
func (r *Renderer) mcpCommands() string {
	s := r.newScript()
	trustFlags := s.downloadTrust()
	s.linef(`passport mcp %s%s %s`, s.siteURL(), s.allowPrivateFlag(), trustFlags)
	return s.String()
}

// askingScript begins commands that ask the site a question, and returns the flags that they need.
func (r *Renderer) askingScript() (s *script, flags string) {
	s = r.newScript()
	s.downloadOnce(sitedata.JWKSFile)
	return s, "--registry " + s.siteURL() + s.allowPrivateFlag() + " --jwks jwks.json"
}

func (r *Renderer) searchCommands() string {
	s, flags := r.askingScript()
	s.linef(`passport search delete %s`, flags)
	return s.String()
}

// diffCommands compare two states of a service under today's rules.
func (r *Renderer) diffCommands(slug, from, to string) string {
	s, flags := r.askingScript()
	s.linef(`passport diff %s@%s %s@%s %s`, slug, from, slug, to, flags)
	return s.String()
}

// stateCommands show the newest state that has an inventory, compare it with the one before, and
// install and observe it again if it is a release. The result is empty if there is no such state.
func (r *Renderer) stateCommands(slug string, states []*stateView) string {
	for _, state := range slices.Backward(states) {
		if !state.Observation.HasInventory() {
			continue
		}
		s, flags := r.askingScript()
		name := stateName(slug, state)
		s.linef(`passport show %s %s`, name, flags)
		if state.Before != nil {
			s.linef(`passport diff %s %s %s`, stateName(slug, state.Before), name, flags)
		}
		if state.Observation.Package != nil && !state.OfEarlierTarget {
			s.linef(`passport replay %s %s`, text.ShellWords(slug+"@"+state.Observation.Package.Version), flags)
		}
		return s.String()
	}
	return ""
}

// stateName returns SLUG@WHEN, quoted for the shell. It names a release by its version only if that
// was observed once, since a version is otherwise ambiguous.
func stateName(slug string, state *stateView) string {
	if state.isWholeRelease {
		return text.ShellWords(slug + "@" + state.Observation.Package.Version)
	}
	return slug + "@" + state.Ref()
}

// exampleCommands verify the first passport that rests on no revoked key. The result is empty if
// there is no such passport.
func (r *Renderer) exampleCommands() string {
	hasRevokedKey := func(signed *receipt.Receipt) bool { return r.ledger.KeyRevoked(signed.KeyID) }
	for _, subject := range r.summaries {
		if slices.ContainsFunc(r.ledger.Standing(subject.Slug).Receipts, hasRevokedKey) {
			continue
		}
		s := r.newScript()
		trustFlags := s.downloadTrust()
		s.linef(`passport verify %s%s \`, s.fileURL(passport.File(subject.Slug)), s.allowPrivateFlag())
		s.linef(`  %s`, trustFlags)
		return s.String()
	}
	return ""
}
