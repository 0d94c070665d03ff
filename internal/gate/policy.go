package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/change"
)

// Never is the threshold that no change reaches.
const Never change.Class = "never"

// ParseThreshold reads the lowest class that fails. Of several, the lowest counts.
func ParseThreshold(list string) (threshold change.Class, err error) {
	threshold = Never
	for name := range strings.SplitSeq(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ReplaceAll(list, ", ", ",")), ",") {
		class := change.Class(name)
		if alias, known := map[string]change.Class{"needs_review": change.Indeterminate, "any": change.Informational, "none": Never}[name]; known {
			class = alias
		}
		if class != Never && !slices.Contains(change.Classes, class) {
			return "", fmt.Errorf("want breaking, needs-review, non-breaking, informational or never, not %s", text.Quote(name))
		} else if class != Never && !class.AtLeast(threshold) {
			threshold = class
		}
	}
	return threshold, nil
}

// A Policy says which changes fail a check.
type Policy struct {
	FailOn  string   `toml:"fail_on"`
	Rules   []Rule   `toml:"rule"`
	Waivers []Waiver `toml:"waiver"`

	threshold change.Class
}

// A Match picks changes. What it leaves empty matches anything.
type Match struct {
	Server string `toml:"server"`
	Code   string `toml:"code"` // a change's code, or its reason code
	Entity string `toml:"entity"`
}

func (m Match) matches(server string, c change.Change) bool {
	return (m.Server == "" || m.Server == server) && (m.Code == "" || m.Code == string(c.Code) || m.Code == string(c.Reason)) && (m.Entity == "" || m.Entity == c.EntityID)
}

// A Rule sets another threshold for some changes. The last that matches counts.
type Rule struct {
	Match
	FailOn string `toml:"fail_on"`

	threshold change.Class
}

// A Waiver lets some changes pass, up to and including a day in UTC.
type Waiver struct {
	Match
	Reason  string `toml:"reason"`
	Expires any    `toml:"expires"`

	lastDay string
}

// ReadPolicy reads a policy. With no file named it takes the one beside the lockfile,
// if there is one. A threshold from the command line replaces the file's fail_on.
func (l *Lockfile) ReadPolicy(file, failOn string) (*Policy, error) {
	p, optional := &Policy{FailOn: "needs-review"}, file == ""
	if optional {
		file = filepath.Join(l.dir(), PolicyName)
	}
	err := content.ReadTOML(os.DirFS(filepath.Dir(file)), filepath.Base(file), p, "fail_on",
		"rule", "rule.server", "rule.code", "rule.entity", "rule.fail_on",
		"waiver", "waiver.server", "waiver.code", "waiver.entity", "waiver.reason", "waiver.expires")
	if err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	if key, err := p.check(); err != nil {
		return nil, problem.Usagef("%s: %s: %w", text.Visible(file), key, err)
	}
	if failOn != "" {
		if p.threshold, err = ParseThreshold(failOn); err != nil {
			return nil, problem.Usagef("--fail-on: %w", err)
		}
	}
	return p, nil
}

// checkCode refuses a name that no change has. A rule under a misspelt name would match
// nothing, and so let pass what it was written to stop.
func (m Match) checkCode() error {
	if m.Code != "" && !change.IsKnownName(m.Code) {
		return fmt.Errorf("no change has the code or reason %s; want one as a check prints it, such as CAPABILITY_REMOVED", text.Quote(m.Code))
	}
	return nil
}

func (p *Policy) check() (key string, err error) {
	if p.threshold, err = ParseThreshold(p.FailOn); err != nil {
		return "fail_on", err
	}
	for i := range p.Rules {
		r, key := &p.Rules[i], fmt.Sprintf("rule %d: ", i+1)
		if r.threshold, err = ParseThreshold(r.FailOn); err != nil {
			return key + "fail_on", err
		} else if err := r.checkCode(); err != nil {
			return key + "code", err
		}
	}
	for i := range p.Waivers {
		w, key := &p.Waivers[i], fmt.Sprintf("waiver %d: ", i+1)
		var dated bool
		switch w.lastDay, dated = content.Day(w.Expires); {
		case !dated:
			return key + "expires", errors.New("give its last day, such as 2027-01-31")
		case strings.TrimSpace(w.Reason) == "":
			return key + "reason", errors.New("say why the change is accepted")
		case w.checkCode() != nil:
			return key + "code", w.checkCode()
		case w.Match == Match{}:
			return key + "code", errors.New("name a server, a code or an entity")
		}
	}
	return "", nil
}

// The outcomes of a change under a policy.
const (
	Failed  = "failed"
	Waived  = "waived"
	Allowed = "allowed"
)

// A Finding is a change and what the policy makes of it.
type Finding struct {
	Server string `json:"server"`
	change.Change
	Outcome string `json:"outcome"`
	// The waiver is one that applies, or else one that would but has expired.
	WaiverReason  string `json:"waiverReason,omitempty"`
	WaiverExpires string `json:"waiverExpires,omitempty"`
}

func (p *Policy) judge(server string, c change.Change, now time.Time) Finding {
	f, threshold := Finding{Server: server, Change: c, Outcome: Allowed}, p.threshold
	for _, r := range p.Rules {
		if r.matches(server, c) {
			threshold = r.threshold
		}
	}
	if !c.Class.AtLeast(threshold) {
		return f
	}
	f.Outcome = Failed
	for _, w := range p.Waivers {
		if w.matches(server, c) && w.lastDay > f.WaiverExpires {
			f.WaiverReason, f.WaiverExpires = w.Reason, w.lastDay
		}
	}
	if f.WaiverExpires >= now.UTC().Format(time.DateOnly) {
		f.Outcome = Waived
	}
	return f
}
