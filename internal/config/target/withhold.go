package target

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	authScheme = regexp.MustCompile(`^(?i:bearer|basic|token) +`)
	notName    = regexp.MustCompile(`[^A-Z0-9]+`)
)

// VariableName makes a variable's name out of some words.
func VariableName(words ...string) string {
	name := strings.Trim(notName.ReplaceAllString(strings.ToUpper(strings.Join(words, "_")), "_"), "_")
	if name == "" || name[0] <= '9' {
		name = "_" + name
	}
	return name[:min(len(name), 100)]
}

// Withhold returns s with a variable in place of each value that is not plainly public,
// and those values by variable. Filling them in gives s again, but for a URL's fragment.
func Withhold(prefix string, s Source) (Source, map[string]string) {
	w := newWithholder(prefix)
	return w.source(s), w.values
}

// A withholder rewrites one source.
type withholder struct {
	prefix string
	values map[string]string
	// places has where each value was taken from, in order.
	places []place
	// credentials has the variables that stand where a credential is expected.
	credentials map[string]bool

	at         place          // what is being rewritten
	maskable   *regexp.Regexp // matches the references that it may have
	references []string       // those that are masked in it
	used       map[string]int // how often each variable's name was wanted
}

// A place is a key of the source, and a part of its value in words.
type place struct {
	key, what string
	// value is what was taken from here, and variable stands for it.
	variable, value string
	// isDefault is set if the source named that variable itself, and the value was its default.
	isDefault bool
}

func newWithholder(prefix string) *withholder {
	return &withholder{
		prefix:      prefix,
		values:      map[string]string{},
		credentials: map[string]bool{},
		maskable:    maskable,
		used:        map[string]int{},
	}
}

func (w *withholder) source(s Source) Source {
	for _, name := range s.Variables() {
		w.used[name] = 1
	}
	s.URL = w.rewrite(place{key: "url", what: "the URL"}, s.URL, w.endpoint)

	s.Headers = maps.Clone(s.Headers)
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		s.Headers[name] = w.rewrite(place{key: "headers", what: "the value of " + name}, s.Headers[name], func(value string) string {
			scheme := authScheme.FindString(value)
			if scheme != "" {
				return scheme + w.credential("token", value[len(scheme):])
			}
			return w.setting(name, value)
		})
	}

	s.Env = maps.Clone(s.Env)
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		s.Env[name] = w.rewrite(place{key: "env", what: "the value of " + name}, s.Env[name], func(value string) string {
			return w.setting(name, value)
		})
	}

	s.Command = slices.Clone(s.Command)
	line := &commandLine{withholder: w}
	for i, arg := range s.Command {
		line.name = fmt.Sprint("arg_", i)
		at := place{key: "command", what: fmt.Sprint("argument ", i)}
		if i == 0 {
			at.what = "the program's path"
		}
		s.Command[i] = w.rewrite(at, arg, line.next)
	}

	s.Args = slices.Clone(s.Args)
	line = &commandLine{withholder: w, program: "package"}
	for i, arg := range s.Args {
		line.name = fmt.Sprint("arg_", i+1)
		s.Args[i] = w.rewrite(place{key: "args", what: fmt.Sprint("argument ", i+1)}, arg, line.next)
	}

	s.Dir = w.rewrite(place{key: "dir", what: "the folder"}, s.Dir, func(dir string) string {
		return w.keepIf(isFolder, "dir", dir)
	})
	return s
}

func isFolder(dir string) bool {
	return isPath(dir) || !isAbsolute(withSlashes(dir)) && isPath("./"+dir)
}

// While a template is rewritten, each ${…} in it is masked as one character for private
// use, so that no ":" or "/" of a default is taken for part of the text around it.
const (
	firstMask = 0xF0000
	// maskedWord stands for a mask when the text around it is judged.
	maskedWord = "_x_"
	// maxTemplate bounds what is taken apart, in bytes. Anything longer is withheld whole.
	maxTemplate = 32 << 10
)

var (
	mask     = regexp.MustCompile(`[\x{F0000}-\x{FFFFF}]`)
	maskable = regexp.MustCompile(variable.String() + "|" + mask.String())
	// unmasked matches a stretch between masks, without the punctuation that joins it to them.
	unmasked = regexp.MustCompile(`[^\x{F0000}-\x{FFFFF}/:@ ]([^\x{F0000}-\x{FFFFF}]*[^\x{F0000}-\x{FFFFF}/:@ ])?`)
)

// rewrite applies a rule to a template with its variables masked.
func (w *withholder) rewrite(at place, template string, rule func(string) string) string {
	w.at = at
	if len(template) > maxTemplate {
		return w.take(at.key, template)
	}
	w.references = nil
	masked := w.maskable.ReplaceAllStringFunc(template, func(reference string) string {
		w.references = append(w.references, reference)
		return string(rune(firstMask + len(w.references) - 1))
	})
	return mask.ReplaceAllStringFunc(rule(masked), func(m string) string {
		return w.unmask(w.references[[]rune(m)[0]-firstMask])
	})
}

// unmask returns a reference without its default, unless that is public.
func (w *withholder) unmask(reference string) string {
	match := variable.FindStringSubmatch(reference)
	if match == nil || match[2] == "" {
		return reference
	}
	name := match[1]
	fallback := strings.TrimPrefix(match[2], ":-")
	trial := newWithholder("")
	trial.rewrite(w.at, fallback, func(value string) string {
		if w.credentials[name] {
			return trial.credential(name, value)
		}
		return trial.setting(name, value)
	})
	if len(trial.places) == 0 {
		return reference
	}
	w.values[name] = fallback
	w.places = append(w.places, place{key: w.at.key, what: "the default of " + name, variable: name, value: fallback, isDefault: true})
	return "${" + name + "}"
}

// setting rewrites the value of a named variable, header or flag.
func (w *withholder) setting(name, value string) string {
	if namesCredential(name) {
		return w.credential(name, value)
	}
	return w.value(name, value)
}

// value rewrites what stands where no credential is expected.
func (w *withholder) value(name, value string) string {
	if anyURL.MatchString(value) {
		return w.url(name, value)
	}
	return w.keepIf(isPublic, name, value)
}

// credential rewrites what stands where a credential is expected.
func (w *withholder) credential(name, value string) string {
	scheme := authScheme.FindString(value)
	isPublic := isNoCredential
	if passwordName.MatchString(name) {
		isPublic = onOff.MatchString // A key may be given as a file, but a password is given as itself.
	}
	kept := w.keepIf(isPublic, name, value[len(scheme):])
	w.expectCredentials(kept)
	return scheme + kept
}

// expectCredentials notes the variables of a rewritten text as credentials.
func (w *withholder) expectCredentials(text string) {
	for _, m := range mask.FindAllString(text, -1) {
		text += w.references[[]rune(m)[0]-firstMask]
	}
	for _, match := range variable.FindAllStringSubmatch(text, -1) {
		w.credentials[match[1]] = true
	}
}

// keepIf returns a value if it passes a test, and else a variable in its place. The
// variables that it has already stay, and the text between them is taken.
func (w *withholder) keepIf(test func(string) bool, name, value string) string {
	if value == "" || value == Placeholder || test(mask.ReplaceAllString(value, maskedWord)) {
		return value
	}
	if !mask.MatchString(value) {
		return w.take(name, value)
	}
	return unmasked.ReplaceAllStringFunc(value, func(text string) string { return w.take(name, text) })
}

// take withholds a value, and returns a reference to its new variable.
func (w *withholder) take(name, value string) string {
	base := VariableName(w.prefix, name)
	name = base
	for w.used[name] > 0 && w.values[name] != value {
		w.used[base]++
		name = fmt.Sprint(base, "_", w.used[base])
	}
	w.used[name]++
	w.values[name] = value
	w.places = append(w.places, place{key: w.at.key, what: w.at.what, variable: name, value: value})
	return "${" + name + "}"
}
