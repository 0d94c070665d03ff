package source

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// secretName matches the names of flags, headers and variables that hold one.
	secretName = regexp.MustCompile(`(?i)(key|token|secret|passw(or)?d|passphrase|pwd|credentials?|auth(orization)?|bearer|cookie|dsn|(^|[^a-z])(pat|pass))$`)
	// issuedToken matches the prefixes that services give their tokens.
	issuedToken = regexp.MustCompile(`^(gh[pousr]_|github_pat_|glpat-|[spr]k[-_]|xox[a-z]-|AKIA|AIza|eyJ|hf_|npm_|ntn_|sbp_|pypi-)[A-Za-z0-9_.-]{12,}$`)
	randomRun   = regexp.MustCompile(`[A-Za-z0-9]{20,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	assignment  = regexp.MustCompile(`^(-{0,2}[A-Za-z_][A-Za-z0-9_.-]*)(=|: ?)(.+)$`)
	scheme      = regexp.MustCompile(`^(?i:bearer|basic|token) +`)
	anyURL      = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.:-]*://)(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(#.*)?$`)
	notName     = regexp.MustCompile(`[^A-Z0-9]+`)
)

// looksRandom reports whether a word has the form of a key that a machine made.
func looksRandom(word string) bool {
	if strings.Contains(word, "@sha256:") { // a pinned image
		return false
	}
	return issuedToken.MatchString(word) || slices.ContainsFunc(randomRun.FindAllString(word, -1), func(run string) bool {
		return strings.ContainsAny(run, "0123456789") && strings.Trim(run, "0123456789") != ""
	})
}

// VariableName makes a variable's name out of some words.
func VariableName(words ...string) string {
	name := strings.Trim(notName.ReplaceAllString(strings.ToUpper(strings.Join(words, "_")), "_"), "_")
	if name == "" || name[0] <= '9' {
		name = "_" + name
	}
	return name[:min(len(name), 100)]
}

// Withhold returns s with a variable in place of each value that may be a secret,
// and those values by variable. That is every value of the environment, of a
// header or of a URL's query or user, and each argument or part of a path that is
// named or shaped like a key.
func Withhold(prefix string, s Source) (Source, map[string]string) {
	w := &withholder{prefix: prefix, values: map[string]string{}, all: true}
	return w.source(s), w.values
}

type withholder struct {
	prefix string
	all    bool // every value of the environment and of a header, whatever its name
	values map[string]string
	key    string // of the source, at present
	places []place
}

type place struct{ key, what string }

func (w *withholder) take(name, value, what string) string {
	if value == "" {
		return ""
	}
	if rest := variable.ReplaceAllString(scheme.ReplaceAllString(value, ""), ""); variable.MatchString(value) && !looksRandom(rest) {
		// Only a default can be the secret here.
		return variable.ReplaceAllStringFunc(value, func(ref string) string {
			match := variable.FindStringSubmatch(ref)
			if fallback := strings.TrimPrefix(match[2], ":-"); fallback != "" && (secretName.MatchString(match[1]) || looksRandom(fallback)) {
				w.values[match[1]], w.places = fallback, append(w.places, place{w.key, "the default of " + what})
				return "${" + match[1] + "}"
			}
			return ref
		})
	}
	name = VariableName(w.prefix, name)
	for base, n := name, 2; w.values[name] != "" && w.values[name] != value; n++ {
		name = fmt.Sprint(base, "_", n)
	}
	w.values[name], w.places = value, append(w.places, place{w.key, what})
	return "${" + name + "}"
}

func (w *withholder) source(s Source) Source {
	w.key = "url"
	s.URL = w.url(s.URL)

	w.key, s.Headers = "headers", maps.Clone(s.Headers)
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if value := s.Headers[name]; w.all || secretName.MatchString(name) || looksRandom(value) {
			s.Headers[name] = w.header(name, value)
		}
	}

	w.key, s.Env = "env", maps.Clone(s.Env)
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if value := s.Env[name]; w.all || secretName.MatchString(name) || looksRandom(value) {
			s.Env[name] = w.take(name, value, "the value of "+name)
		}
	}

	w.key = "command"
	args := s.Command
	s.Command = slices.Clone(args)
	for i := 1; i < len(args); i++ {
		s.Command[i] = w.argument(i, args[i-1], args[i])
	}
	return s
}

func (w *withholder) header(name, value string) string {
	kept := scheme.FindString(value)
	if kept != "" {
		name = "token"
	}
	return kept + w.take(name, value[len(kept):], "the value of a header")
}

func (w *withholder) argument(i int, previous, arg string) string {
	what, match := fmt.Sprint("argument ", i), assignment.FindStringSubmatch(arg)
	if match != nil && match[2] == "=" && match[1][0] != '-' && previous != "-e" && previous != "--env" && strings.Contains(arg, " ") && !scheme.MatchString(match[3]) {
		match = nil // a line for a shell that begins by setting a variable
	}
	switch {
	case strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && secretName.MatchString(previous) && !strings.HasPrefix(arg, "-"):
		return w.take(previous, arg, what)
	case anyURL.MatchString(arg) && strings.Contains(arg, "#"): // which a package manager reads, as in git+https://…#v1.2
		address, fragment, _ := strings.Cut(arg, "#")
		return w.url(address) + "#" + w.argument(i, "", fragment)
	case anyURL.MatchString(arg):
		return w.url(arg)
	case match != nil && secretName.MatchString(match[1]):
		return match[1] + match[2] + scheme.FindString(match[3]) + w.take(match[1], scheme.ReplaceAllString(match[3], ""), what)
	case match != nil && match[2] == "=":
		return match[1] + match[2] + w.argument(i, "", match[3])
	case looksRandom(arg) && !strings.HasPrefix(arg, "/") && !strings.HasPrefix(arg, "."), strings.HasPrefix(arg, "{") && json.Valid([]byte(arg)):
		return w.take(fmt.Sprint("arg_", i), arg, what)
	case strings.ContainsAny(arg, " \t") && i > 0: // a line for a shell, perhaps
		words := strings.Split(arg, " ")
		for j, word := range slices.Clone(words) {
			if !strings.Contains(word, "\t") {
				words[j] = w.argument(i, previous, word)
			}
			previous = word
		}
		return strings.Join(words, " ")
	}
	return arg
}

func (w *withholder) url(raw string) string {
	part := anyURL.FindStringSubmatch(raw)
	if part == nil {
		return raw
	}
	user, segments, query := part[2], strings.Split(part[4], "/"), ""
	if name, password, has := strings.Cut(user, ":"); has {
		user = name + ":" + w.take("password", password, "a URL's password") + "@"
	} else if user != "" {
		user = w.take("user", user, "a URL's user") + "@"
	}
	for i, segment := range segments {
		if looksRandom(segment) {
			segments[i] = w.take("path", segment, "a part of a URL's path")
		}
	}
	for pair := range strings.SplitSeq(part[5], "&") {
		if name, value, has := strings.Cut(pair, "="); has {
			decoded, _ := url.QueryUnescape(name)
			query += "&" + name + "=" + w.take(decoded, value, "a URL's query")
		} else if pair != "" {
			query += "&" + w.take("query", pair, "a URL's query")
		}
	}
	return part[1] + user + part[3] + strings.Join(segments, "/") + strings.Replace(query, "&", "?", 1)
}
