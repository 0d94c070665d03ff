package receipt

import (
	"errors"
	"strings"

	"github.com/passport/passport/internal/model/surface"
)

// A Release says where the observation of a package stands among the others of its subject. The writer
// decides that, so that no verifier has to order versions.
type Release struct {
	Event Event `json:"event"`
	// Current is set if the release is the one that the passport shows from now on.
	Current bool `json:"current"`
	// News is false for a release that had been out for some time when it was first looked at. Its
	// changes are then history, and no feed or alert tells of them.
	News bool `json:"news"`
}

// An Event is why a release was observed.
type Event string

// The events.
const (
	// EventRelease is the first observation of a release.
	EventRelease Event = "release"
	// EventRepublished means that the release's file has another digest than before.
	EventRepublished Event = "republished"
	// EventDependencies means that the release was resolved anew, and got other dependencies.
	EventDependencies Event = "dependencies"
	// EventRepeat is any other observation of a release that was observed before.
	EventRepeat Event = "repeat"
)

// IsCurrent reports whether an observation says what its service is like now. Only that of a package's
// other releases does not.
func (o *Observation) IsCurrent() bool {
	return o.Release == nil || o.Release.Current
}

// IsNews reports whether those who follow a service should be told what an observation found.
func (o *Observation) IsNews() bool {
	return o.Release == nil || o.Release.News
}

// ReleaseVersion returns the version of the release that was observed, or "" if the service is no package.
func (o *Observation) ReleaseVersion() string {
	if o.Package == nil {
		return ""
	}
	return o.Package.Version
}

func (o *Observation) checkPackage() error {
	switch {
	case (o.Package != nil) != o.Target.IsPackage() || (o.Package != nil) != (o.Release != nil):
		return errors.New("$.package: there is one, and a release, if and only if the target is a package")
	case o.Package == nil:
		return nil
	case o.Package.Version == "" || !strings.HasPrefix(o.Package.PURL, o.Target.InputURL+"@"):
		return errors.New("$.package: want the purl and the version of a release of the target")
	case !isStatus(o.Package.Status):
		return errors.New("$.package.status: want listed, deprecated or pulled")
	case o.MovedFrom != nil && !o.Release.Current:
		return errors.New("$.release.current: the first release of a new target is the current one")
	}
	return nil
}

// A ReleaseStatus records that an index has deprecated or pulled a release that was observed before, or
// lists it again. The release is not run for that, and a pulled one cannot be.
type ReleaseStatus struct {
	Header
	PURL           string                `json:"purl"`
	ReleaseVersion string                `json:"version"`
	Status         surface.ReleaseStatus `json:"status"`
}

// StatusOfRelease returns what a receipt says of a release's status, or nil if it is of another type.
func (r *Receipt) StatusOfRelease() *ReleaseStatus {
	status, _ := r.Body.(*ReleaseStatus)
	return status
}

func (s *ReleaseStatus) check() error {
	if s.PURL == "" || s.ReleaseVersion == "" {
		return errors.New("$.purl: missing, or its version is")
	}
	if !isStatus(s.Status) {
		return errors.New("$.status: want listed, deprecated or pulled")
	}
	return nil
}

// isStatus is the frozen form of [surface.ReleaseStatus.Known].
func isStatus(status surface.ReleaseStatus) bool {
	return status == "listed" || status == "deprecated" || status == "pulled"
}
