package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// Sides are the two things that a diff compares.
type Sides struct {
	Old, New *Side
	// Registry has the states that are named as SLUG@WHEN. If it is "", the clone around the program does.
	Registry string
	Trust    verifyfile.Reader

	Warnings []string
}

// A Side is a state in a registry, or else something to observe.
type Side struct {
	// Source is what the user named. Its URL may also be a file, a state or a passport's URL.
	Source      target.Source        `json:"-"`
	Observation *surface.Observation `json:"-"`
	// State and Log are set if the side was read from a registry.
	State *reader.State `json:"state"`
	Log   reader.Basis  `json:"log"`
}

// A stateName says where a side's state is.
type stateName struct {
	side     *Side
	registry string
	ref      reader.Ref
	// mayBeLive is set for a URL that only looks like that of a passport's page.
	mayBeLive bool
}

// Read gives each side its observation. It reads the states first, since they cost the least.
func (s *Sides) Read(ctx context.Context, opts observe.Options) error {
	if err := s.readStates(ctx); err != nil {
		return err
	}
	s.startLike(s.Old, s.New.State)
	s.startLike(s.New, s.Old.State)

	// Both are read at once, since reading is most of the work for a large document.
	var reading sync.WaitGroup
	var newErr error
	reading.Go(func() { newErr = s.New.observe(ctx, opts) })
	oldErr := s.Old.observe(ctx, opts)
	reading.Wait()
	if oldErr != nil {
		return oldErr
	}
	return newErr
}

func (side *Side) observe(ctx context.Context, opts observe.Options) error {
	if side.State != nil {
		return nil
	}
	var err error
	side.Observation, err = ObserveSide(ctx, side.Source, opts)
	return err
}

func (s *Sides) readStates(ctx context.Context) error {
	var names []stateName
	for _, side := range []*Side{s.Old, s.New} {
		name, isState := s.nameOf(side)
		if isState {
			names = append(names, name)
		}
	}
	if len(names) == 2 && names[0].registry == names[1].registry {
		return s.readFrom(ctx, names...)
	}
	for _, name := range names {
		if err := s.readFrom(ctx, name); err != nil {
			return err
		}
	}

	namesTrust := s.Trust.JWKSFile != "" || s.Trust.Issuer != "" || s.Trust.RootFile != "" || s.Trust.WitnessPolicyFile != ""
	if !s.hasState() && (s.Registry != "" || namesTrust) {
		return problem.Usagef("neither side is a state in a registry, so --registry, --jwks and --issuer would check nothing").
			Hintf(`a state is SLUG@WHEN or a passport's URL; "passport verify" checks a file`)
	}
	return nil
}

// readFrom reads some states from the one registry that has them.
func (s *Sides) readFrom(ctx context.Context, names ...stateName) error {
	registry, err := reader.Open(names[0].registry, s.Trust)
	if err != nil {
		return err
	}
	defer registry.Close()

	var slugs []string
	mayBeLive := s.Trust.JWKSFile == "" && s.Trust.Issuer == "" && s.Trust.WitnessPolicyFile == ""
	for _, name := range names {
		slugs = append(slugs, name.ref.Slug)
		mayBeLive = mayBeLive && name.mayBeLive
	}
	log, err := registry.Log(ctx, slugs...)
	if mayBeLive && errors.Is(err, reader.ErrNoRegistry) {
		return nil
	}
	if err != nil {
		return err
	}
	s.Warnings = append(s.Warnings, log.Warnings...)

	for _, name := range names {
		name.side.Log = log.Basis
		name.side.State, err = log.State(name.ref)
		if err != nil {
			return err
		}
		name.side.Observation, err = name.side.State.Comparable()
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	// passportURL has the site, the slug and any file as its groups.
	passportURL  = regexp.MustCompile(`^(https?://[^?#]+)/e/([^/?#]+)(?:/(index\.html|passport\.json)?)?(?:#.*)?$`)
	documentName = regexp.MustCompile(`(?i)\.(json|ya?ml|html?)$`)
)

// nameOf reports whether a side names a state. A file of that name comes first.
func (s *Sides) nameOf(side *Side) (name stateName, isState bool) {
	address := side.Source.URL
	match := passportURL.FindStringSubmatch(address)
	if match != nil && side.Source.Type == "" {
		ref, err := reader.ParseRef(match[2])
		return stateName{side: side, registry: match[1], ref: ref, mayBeLive: match[3] != "passport.json"}, err == nil
	}

	ref, err := reader.ParseRef(address)
	isRevision := strings.HasPrefix(ref.When, "{") // Git writes an earlier state of a branch as main@{1}.
	if err != nil || isRevision || documentName.MatchString(address) {
		return stateName{}, false
	}
	if _, err := os.Lstat(address); !errors.Is(err, fs.ErrNotExist) {
		return stateName{}, false
	}
	if ref.When == "" && s.Registry == "" {
		_, err = content.FindRoot(".") // Outside a registry, a bare word is a file that is missing.
	}
	return stateName{side: side, registry: s.Registry, ref: ref}, err == nil
}

// startLike starts a package as the registry started it, unless the user has said how. Other arguments
// could make it list something else. The network is never granted in this way.
func (s *Sides) startLike(side *Side, recorded *reader.State) {
	source := &side.Source
	saysHow := len(source.Args) > 0 || len(source.Env) > 0 || source.Bin != ""
	name, err := release.Parse(source.Package)
	if recorded == nil || saysHow || err != nil || name.At("").PURL() != recorded.Target().InputURL {
		return
	}
	source.Bin = recorded.Target().Bin
	source.Args = recorded.Target().Args
	source.Env = recorded.Target().Env
	source.AllowLiteral = true
}

func (s *Sides) hasState() bool {
	return s.Old.State != nil || s.New.State != nil
}

// A DerivedComparison is a comparison with a side from a registry. Nothing signs it.
type DerivedComparison struct {
	*change.Comparison
	Signed bool `json:"signed"`
	// Old and New are null for a side that is not from a registry.
	Old *Side `json:"old"`
	New *Side `json:"new"`
}

// Answer returns a comparison of the sides as it is printed for programs.
func (s *Sides) Answer(comparison *change.Comparison) any {
	if !s.hasState() {
		return comparison
	}
	derived := &DerivedComparison{Comparison: comparison}
	if s.Old.State != nil {
		derived.Old = s.Old
	}
	if s.New.State != nil {
		derived.New = s.New
	}
	return derived
}

// Report says which states were compared, and what they rest on. It is "" if neither side is a state.
func (s *Sides) Report(style report.Style) string {
	if !s.hasState() {
		return ""
	}
	p := &page{style: style}
	p.side("Old", s.Old)
	p.side("New", s.New)
	if s.Old.State != nil {
		p.basis(s.Old.Log)
	}
	if s.New.State != nil && s.New.Log != s.Old.Log {
		p.basis(s.New.Log)
	}
	p.line("This comparison is made under today's rules, and is not signed.")
	return p.String() + "\n"
}

func (p *page) side(label string, side *Side) {
	state := side.State
	if state == nil {
		source := side.Source
		name := cmp.Or(side.Observation.Subject.InputURL, text.ShellWords(side.Observation.Subject.Command...), source.URL)
		if side.Observation.Package != nil {
			name = side.Observation.Package.PURL
		}
		p.line("%s: %s, not read from a registry.", label, p.style.Quote(name))
		return
	}
	name := state.Ref
	if state.Package() != nil {
		name += ", release " + p.style.Quote(state.Package().Version)
	}
	p.line("%s: %s, %s.", label, name, state.Span())
	for _, note := range state.Notes {
		p.item("%s", p.style.Quote(note))
	}
}

func (p *page) basis(basis reader.Basis) {
	p.line("The log's keys: %s.", p.style.Quote(basis.Keys()))
	p.line("The log's completeness: %s.", basis.Completeness())
}
