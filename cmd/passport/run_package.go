package main

import (
	"fmt"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/signed/receipt"
)

// warnOfRelease tells the operator why a release was not read.
func warnOfRelease(r run.Report) {
	if r.Error != "" {
		warnf("%s@%s: %s", r.Subject, r.Package.Version, r.Error)
	}
	printStderr(r.Subject+"@"+r.Package.Version, r.Stderr)
	if r.Hint != "" {
		notef("hint: %s", r.Hint)
	}
	if r.State == surface.DidNotStart && r.Package.LockHash != "" && r.Stderr != "" {
		notef(`hint: "passport add %s --replace --package …" takes arguments after --, --env NAME for a placeholder, and --allow-network`, r.Subject)
	}
}

// printFollowedPackage prints a line for each receipt of a package, or else what stands.
func printFollowedPackage(r run.Report) {
	for _, changed := range r.Statuses {
		sayf("%s: %s", r.Subject, receipt.DescribeStatus(changed.Version, changed.Status))
	}
	for _, release := range r.Releases {
		printRelease(release)
	}

	switch {
	case r.Confirms != "":
		sayf("%s: release %s: %s, unchanged; confirmed by round %s", r.Subject, r.Package.Version, r.State, receipt.Short(r.ReceiptID))
	case len(r.Statuses)+len(r.Releases) > 0:
	case r.Status == run.Unreached:
		sayf("%s: not observed; the warning above says why", r.Subject)
	case r.Status == run.Skipped:
		sayf("%s: nothing new to observe", r.Subject)
	default:
		sayf("%s: unchanged; its last receipt is recent", r.Subject)
	}
}

// printRelease lists the changes only of a release that is news, or a backfill would fill the screen.
func printRelease(r run.Report) {
	seen := fmt.Sprintf("%s, %s", r.State, r.Comparison.String())
	if r.Status == run.Unreached {
		seen = fmt.Sprintf("could not be read (%s)", r.State)
	}
	if r.MovedFrom != nil {
		seen += "; its settings have changed, so it is not compared with the last"
	}
	sayf("%s: %s: %s; receipt %s", r.Subject, r.Release.Describe(r.Package.Version), seen, receipt.Short(r.ReceiptID))

	if r.Release.News && r.Status == run.Observed && r.Comparison.State == change.Changed {
		fmt.Print(report.Style{}.Changes(r.Comparison.Changes, r.Comparison.Notes))
	}
}
