package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// Never is the threshold that no change reaches.
const Never change.Class = "never"

// classAliases has the other names that people may give a class.
var classAliases = map[string]change.Class{
	"needs_review": change.Indeterminate,
	"any":          change.Informational,
	"none":         Never,
}

// ParseThreshold reads the lowest class that fails. Of several, the lowest counts.
func ParseThreshold(list string) (change.Class, error) {
	list = strings.ReplaceAll(list, ", ", ",")
	list = strings.NewReplacer("-", "_", " ", "_").Replace(list)
	threshold := Never
	for name := range strings.SplitSeq(list, ",") {
		class := cmp.Or(classAliases[name], change.Class(name))
		if class == Never {
			continue
		}
		if !slices.Contains(change.Classes, class) {
			return "", fmt.Errorf("want breaking, needs-review, non-breaking, informational or never, not %s", text.Quote(name))
		}
		if !class.AtLeast(threshold) {
			threshold = class
		}
	}
	return threshold, nil
}

// A Policy says which changes fail a check.
type Policy struct {
	FailOn   string     `toml:"fail_on"`
	Rules    []Rule     `toml:"rule"`
	Waivers  []Waiver   `toml:"waiver"`
	Volatile []Volatile `toml:"volatile"`

	file      string
	threshold change.Class
}

// A Match picks changes. What it leaves empty matches anything.
type Match struct {
	Server string `toml:"server"`
	Code   string `toml:"code"` // a change's code, or its reason code
	Entity string `toml:"entity"`
	// Hints picks the changes to tools that have these hints, declared or by default.
	Hints map[string]bool `toml:"hints"`
}

func (m Match) matches(f Finding) bool {
	sameServer := m.Server == "" || m.Server == f.Server
	sameCode := m.Code == "" || f.IsCalled(m.Code)
	sameEntity := m.Entity == "" || m.Entity == f.EntityID || slices.Contains(f.Operations, m.Entity)
	for name, wanted := range m.Hints {
		hint, _ := change.HintNamed(name)
		if f.Kind != surface.Tool || hint.In(f.toolHints) != wanted {
			return false
		}
	}
	return sameServer && sameCode && sameEntity
}

// A Rule sets another threshold for some changes. The last that matches counts.
type Rule struct {
	Match
	FailOn string `toml:"fail_on"`
	// Forbid refuses each tool that matches, whether it has changed or not.
	Forbid bool `toml:"forbid"`

	threshold change.Class
}

func policyKeys() []string {
	keys := []string{
		"fail_on", "rule", "rule.fail_on", "rule.forbid", "waiver", "waiver.content", "waiver.reason", "waiver.expires",
		"volatile", "volatile.server", "volatile.entity", "volatile.path", "volatile.resources",
	}
	for _, table := range []string{"rule.", "waiver."} {
		keys = append(keys, table+"server", table+"code", table+"entity", table+"hints")
		for _, hint := range change.Hints {
			keys = append(keys, table+"hints."+hint.Name)
		}
	}
	return keys
}

// ReadPolicy reads a policy. With no file named it takes the one beside the lockfile,
// if there is one. A threshold from the command line replaces the file's fail_on.
func (l *Lockfile) ReadPolicy(file, failOn string) (*Policy, error) {
	optional := file == ""
	if optional {
		file = filepath.Join(l.dir(), PolicyName)
	}
	p := &Policy{FailOn: "needs-review", file: file}
	err := content.ReadTOML(os.DirFS(filepath.Dir(file)), filepath.Base(file), p, policyKeys()...)
	absent := optional && errors.Is(err, fs.ErrNotExist)
	if err != nil && !absent {
		return nil, err
	}
	if key, err := p.check(); err != nil {
		return nil, problem.Usagef("%s: %s: %w", text.Visible(file), key, err)
	}
	if failOn != "" {
		p.threshold, err = ParseThreshold(failOn)
		if err != nil {
			return nil, problem.Usagef("--fail-on: %w", err)
		}
	}
	return p, nil
}

// check refuses a name that no change has. A rule under a misspelt name would match
// nothing, and so let pass what it was written to stop.
func (m Match) check() (key string, err error) {
	if m.Code != "" && !change.IsKnownName(m.Code) {
		return "code", fmt.Errorf("no change has the code or reason %s; want one as a check prints it, such as CAPABILITY_REMOVED",
			text.Quote(m.Code))
	}
	return "", nil
}

// check reads the thresholds and dates. It returns the first faulty key and its fault.
func (p *Policy) check() (key string, err error) {
	p.threshold, err = ParseThreshold(p.FailOn)
	if err != nil {
		return "fail_on", err
	}
	for i := range p.Rules {
		if key, err := p.Rules[i].check(); err != nil {
			return fmt.Sprintf("rule %d: %s", i+1, key), err
		}
	}
	for i := range p.Waivers {
		if key, err := p.Waivers[i].check(); err != nil {
			return fmt.Sprintf("waiver %d: %s", i+1, key), err
		}
	}
	for i, mark := range p.Volatile {
		if key, err := mark.check(); err != nil {
			return fmt.Sprintf("volatile %d: %s", i+1, key), err
		}
	}
	return "", nil
}

func (r *Rule) check() (key string, err error) {
	switch {
	case r.Forbid && (r.FailOn != "" || r.Code != ""):
		return "forbid", errors.New("it is about tools and not about changes, so leave out fail_on and code")
	case r.Forbid && len(r.Hints) == 0 && r.Entity == "":
		return "forbid", errors.New("say which tools, by hints or entity")
	case r.Forbid:
		return "", nil
	}
	r.threshold, err = ParseThreshold(r.FailOn)
	if err != nil {
		return "fail_on", err
	}
	return r.Match.check()
}
