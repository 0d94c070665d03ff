package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/verify"
)

// rejectedSince follows a tier that was earned before the engine's leading rejection.
const rejectedSince = "; REJECTED since"

// A headline is the first line of a verified file's report, since a valid file may well say REVOKED.
type headline struct {
	subject string
	state   string // a lifecycle, or REJECTED
	at      time.Time
}

func (h headline) String() string {
	preposition := "as of"
	if h.state == string(standing.Revoked) || h.state == string(standing.Withdrawn) {
		preposition = "on"
	}
	return fmt.Sprintf("%s %s %s: %s", h.state, preposition, h.at.Format(time.RFC3339), h.subject)
}

func passportHeadline(claims *verify.Claims) headline {
	for _, result := range claims.Results {
		if result.Leads && result.Lifecycle == string(standing.Current) {
			return headline{subject: claims.Subject, state: string(engine.Rejected), at: claims.AsOf}
		}
	}
	return headline{subject: claims.Subject, state: claims.Lifecycle, at: claims.LifecycleAt}
}

func snapshotHeadline(claims *verify.TrustClaims) headline {
	for _, result := range claims.Results {
		if result.Leads && result.Lifecycle == string(standing.Current) {
			return headline{subject: claims.Subject, state: string(engine.Rejected), at: claims.IssuedAt}
		}
	}
	return headline{subject: claims.Subject, state: claims.Lifecycle, at: claims.LifecycleAt}
}

// printHeadline prints what a file says, after what the site's later receipts say if they differ.
func printHeadline(own headline, later *verify.Superseded) {
	if later != nil {
		newer := headline{subject: own.subject, state: later.Lifecycle, at: later.LifecycleAt}
		sayf("%s, by the site's later receipts. This file is older, and says:", newer)
	}
	sayf("%s.", own)
	fmt.Println()
}

// resultLines are the lines about an engine's results, with any leading rejection first.
type resultLines []string

func (lines *resultLines) add(line string, leads, isRejectedSince bool) {
	if isRejectedSince {
		line += rejectedSince
	}
	place := len(*lines)
	if leads {
		place = 0
	}
	*lines = slices.Insert(*lines, place, line)
}

func (lines resultLines) print() {
	for _, line := range lines {
		sayf("  %s", line)
	}
}

func printPassportClaims(claims *verify.Claims) {
	fmt.Println()
	sayf("Valid. As of its newest receipt, dated %s, %s is %s.",
		claims.AsOf.Format(time.RFC3339), claims.Subject, claims.Lifecycle)

	var results resultLines
	for _, result := range claims.Results {
		line := fmt.Sprintf("%s on %s (%s), declared version %s: %s",
			result.Tier, result.Market, cmp.Or(result.BenchmarkID, "no benchmark"), result.Version, result.Lifecycle)
		results.add(line, result.Leads, result.RejectedSince)
	}
	results.print()

	if claims.Agent != nil {
		sayf("  owner %s, %s; its reputation is in its bundle.json",
			cmp.Or(claims.Agent.Owner, "not known"), text.Count(len(claims.Agent.KeyIDs), "key"))
	}
	if claims.Service != nil {
		service := claims.Service
		sayf("  state %s, fingerprint %s, %s", service.Status, receipt.Short(service.Fingerprint), describeChanges(service))
		if service.MovedAt != nil {
			sayf("  its address changed on %s, and nothing was compared across that", service.MovedAt.Format(time.DateOnly))
		}
		if service.Bounded {
			sayf("  its newest inventory was not stored, so the file lists an older one")
		}
	}
	if claims.Complete {
		sayf("It is complete in the log of size %d.", claims.TreeSize)
	} else {
		sayf("It is not proven complete: the log may already have a later receipt, such as a revocation or a change.")
	}
	sayf("This does not show that nothing came later, or that the subject is safe or any good.")
}

// describeChanges names a service's last change, however many runs have confirmed it since.
func describeChanges(service *verify.Service) string {
	last := service.LastChange
	words := service.Comparison
	if last != nil {
		words = fmt.Sprintf("last changed on %s: %s", last.ObservedAt.Format(time.DateOnly), change.Class(last.Highest).Words())
	}
	switch {
	case service.Listed:
		return words
	case last != nil:
		return words + "; nothing was read this time"
	default:
		return "nothing was read this time"
	}
}

func printSnapshotClaims(claims *verify.TrustClaims) {
	fmt.Println()
	sayf("Valid. Snapshot %s of the %s %s, at epoch %d, is dated %s.",
		claims.SnapshotID, claims.Kind, claims.Subject, claims.Epoch, claims.IssuedAt.Format(time.RFC3339))

	var results resultLines
	for _, result := range claims.Results {
		tier := cmp.Or(result.Tier, "no tier that counts")
		benchmark := cmp.Or(result.BenchmarkID, "no benchmark")
		line := fmt.Sprintf("%s: %s on %s (%s)", result.Lifecycle, tier, result.Market, benchmark)
		results.add(line, result.Leads, result.RejectedSince)
	}
	results.print()

	reputation := claims.Reputation
	if reputation.Overall.Samples > 0 {
		sayf("  score %s (%s)", describeScore(reputation.Overall), reputation.Policy)
		for _, domain := range reputation.Domains {
			sayf("    %s: %s", domain.Domain, describeScore(domain.Score))
		}
		value := claims.NetworkValue
		sayf("  network value %d, of which %d is independent (%s)", value.Value, value.IndependentValue, value.Policy)
	}
	sayf("This does not show that nothing came later, that any outcome is true, or that the subject is safe.")
}

func describeScore(score verify.Score) string {
	return fmt.Sprintf("%d, from %s and %s",
		score.Score, text.Count(score.Samples, "outcome"), text.Count(score.Owners, "known owner"))
}
