package target

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Redacted stands for a value that [Redact] has taken out.
const Redacted = "<withheld>"

// A Redaction is a value that [Redact] has taken out.
type Redaction struct {
	Value string
	// IsCredential is set if the value stood where a credential is expected, and nowhere else.
	IsCredential bool
}

// Redact returns s with [Redacted] in place of each value that is not plainly public, and
// those values in order. A variable loses a default that is not public. Text that matches
// references is taken for a variable in someone else's syntax, and is left as it is.
func Redact(s Source, references *regexp.Regexp) (Source, []Redaction) {
	w := newWithholder(withheldPrefix)
	w.maskable = references
	s = w.source(s)

	uses := map[string]int{}
	for _, p := range w.places {
		uses[p.variable]++
	}
	var redactions []Redaction
	var replacements []string
	for _, p := range w.places {
		if p.variable == "" {
			continue // A URL's fragment is dropped, and has no variable.
		}
		isCredential := w.credentials[p.variable] || p.isDefault && namesCredential(p.variable)
		redactions = append(redactions, Redaction{Value: p.value, IsCredential: isCredential && uses[p.variable] == 1})
		if !p.isDefault {
			replacements = append(replacements, "${"+p.variable+"}", Redacted)
		}
	}
	return s.Map(strings.NewReplacer(replacements...).Replace), redactions
}

// References returns a pattern for [Redact] that matches our own variables and some others.
func References(others string) *regexp.Regexp {
	return regexp.MustCompile(maskable.String() + "|" + others)
}

// Map returns s with a function applied to each text in which a variable may stand.
func (s Source) Map(rewrite func(string) string) Source {
	s.URL = rewrite(s.URL)
	s.Dir = rewrite(s.Dir)
	s.Command = slices.Clone(s.Command)
	for i, arg := range s.Command {
		s.Command[i] = rewrite(arg)
	}
	s.Headers = maps.Clone(s.Headers)
	for name, value := range s.Headers {
		s.Headers[name] = rewrite(value)
	}
	s.Env = maps.Clone(s.Env)
	for name, value := range s.Env {
		s.Env[name] = rewrite(value)
	}
	return s
}
