package clientconfig

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/passport/passport/internal/config/target"
)

// A redactor takes out of an entry what is not plainly public.
//
// A placeholder alone would let one withheld script be swapped for another. A digest of everything
// would let a weak password be guessed from the lockfile, and fail the gate when a key is replaced.
// So a value that may decide what runs is kept for a digest, and a credential leaves no trace.
type redactor struct {
	references *regexp.Regexp
	folders    []ownFolder
	// decisive has the withheld values that may decide what runs, by the launch's member.
	decisive map[string][]string
}

const clientReference = `\$\{(?:env|input|config|command|workspaceFolder):[\w.-]+\}|\$\{/\}|\{env:\w+\}|\{file:[~.][\w./-]*\}`

var (
	bracedReferences = target.References(clientReference)
	allReferences    = target.References(clientReference + "|" + bareVariable.String())

	// codeLike matches what is a path or a script, whatever flag it follows, as in "node -p SCRIPT".
	codeLike = regexp.MustCompile(`^(/|\.\.?/|~/|[A-Za-z]:[\\/])|[\s(\\` + "`]")
	// redirection matches another address inside a URL. To a browser's parser, a backslash ends the host.
	redirection = regexp.MustCompile(`(?i)\\|://|%3A%2F%2F`)
	// shellCode matches what a shell would act on, even in the value of a credential.
	shellCode    = regexp.MustCompile(`[$;&|<>%^]`)
	shellProgram = regexp.MustCompile(`(?i)(^|[\\/])(sh|bash|zsh|dash|ksh|fish|cmd|pwsh|powershell|ssh|wsl)(\.exe)?$`)
	// loaderVariable matches the variables by which a runtime or an installer chooses its code.
	loaderVariable = regexp.MustCompile(`(?i)^(PATH|HOME|ENV|BASH_ENV|CLASSPATH|GOFLAGS|GOPROXY|_?J(AVA|DK)_\w+|` +
		`(NODE|NPM_CONFIG|YARN|BUN|DENO|UV|PIP|LD|DYLD|DOTNET|DOCKER|GIT)_\w+|(PYTHON|RUBY|PERL)\w+|\w+_(COMMAND|CMD|BIN|EXECUTABLE))$`)
)

func (c *config) newRedactor(e *entry) *redactor {
	r := &redactor{references: bracedReferences, folders: c.folders, decisive: map[string][]string{}}
	if e.bareVariables {
		r.references = allReferences
	}
	return r
}

// An ownFolder is a folder of this machine, and the replacement that names it by a variable.
type ownFolder struct {
	path        *regexp.Regexp
	replacement string
}

// ownFolders returns the project's folder and the home folder, for a file outside the project.
// Each person has their own copy of such a file, with their own paths in it. A file inside has
// the same text for everyone, so rewriting it is what would make machines differ.
func (c *config) ownFolders() []ownFolder {
	if isInside(c.project, c.file) {
		return nil
	}
	var folders []ownFolder
	add := func(dir, variable string) {
		if len(dir) > 1 {
			path := regexp.MustCompile(`(^|[\s=:,"'])` + regexp.QuoteMeta(strings.ToValidUTF8(dir, "")) + `($|[\s/\\:,"'])`)
			folders = append(folders, ownFolder{path: path, replacement: "${1}$${" + variable + "}${2}"})
		}
	}
	add(c.project, "workspaceFolder")
	add(cmp.Or(c.opts.Env.Get("HOME"), c.opts.Env.Get("USERPROFILE")), "userHome")
	return folders
}

// portable puts variables in place of this machine's folders.
func (r *redactor) portable(value string) string {
	for _, folder := range r.folders {
		value = folder.path.ReplaceAllString(value, folder.replacement)
	}
	return value
}

// redact returns the public part of a source. Unless member is "", it keeps what is decisive under that name.
func (r *redactor) redact(member string, source target.Source) target.Source {
	usesShell := slices.ContainsFunc(source.Command, shellProgram.MatchString)
	public, redactions := target.Redact(source.Map(r.portable), r.references)
	for i, taken := range redactions {
		isCode := len(source.Command) > 0 && codeLike.MatchString(taken.Value)
		isShellCode := usesShell && shellCode.MatchString(taken.Value)
		isAddress := source.URL != "" && redirection.MatchString(taken.Value)
		if member != "" && (!taken.IsCredential || isCode || isShellCode || isAddress) {
			r.decisive[member] = append(r.decisive[member], strconv.Itoa(i), taken.Value)
		}
	}
	return public
}

func (r *redactor) command(member string, words []string) []string {
	return r.redact(member, target.Source{Command: words}).Command
}

// value redacts the value of a named setting.
func (r *redactor) value(member, name, value string) string {
	return r.redact(member, target.Source{Env: map[string]string{name: value}}).Env[name]
}

func (r *redactor) headers(headers map[string]string) map[string]string {
	if len(headers) == 0 {
		return nil
	}
	public := map[string]string{}
	headers = r.redact("", target.Source{Headers: headers}).Headers
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		value := headers[name]
		// A whole header is sometimes written where its name belongs.
		if !httpguts.ValidHeaderFieldName(name) {
			name = r.value("headers", "name", name)
		}
		public[name] = value
	}
	return public
}

// env takes a variable to be decisive if a runtime loads code by it, or if the command names it.
func (r *redactor) env(variables map[string]string, command []string) map[string]string {
	if len(variables) == 0 {
		return nil
	}
	named := map[string]bool{}
	for _, match := range namedVariable.FindAllStringSubmatch(strings.Join(command, " "), -1) {
		named[match[1]] = true
	}
	public := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		member := ""
		if named[name] || loaderVariable.MatchString(name) {
			member = "env"
		}
		shown := name
		if target.CheckEnv(name) != nil {
			shown = r.value("env", "name", name)
		}
		public[shown] = r.value(member, name, variables[name])
	}
	return public
}

var (
	namedVariable = regexp.MustCompile(`[$%]\{?(?:env:)?(\w+)`)
	namedInput    = regexp.MustCompile(`\$\{input:([^}]*)\}`)
)

// settings returns the entry's other members, and the inputs that it uses.
func (r *redactor) settings(e *entry) map[string]string {
	public := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(e.settings)) {
		kind := kindOf(key)
		if kind != cosmeticSetting {
			r.setting(public, kind, key, e.settings[key])
		}
	}
	r.inputs(public, e)
	if len(public) == 0 {
		return nil
	}
	return public
}

// setting adds a value to the public settings, with an entry for each member of an object.
func (r *redactor) setting(public map[string]string, kind settingKind, path string, value any) {
	member := "settings"
	if kind == unknownSetting || kind == loginSetting {
		member = ""
	}
	switch value := value.(type) {
	case object:
		if len(value) == 0 {
			public[path] = "{}"
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			r.setting(public, kind, path+"."+key, value[key])
		}
	case []any:
		public[path] = strings.Join(r.list(member, kind, path, value), ", ")
	case string:
		if kind == helperSetting {
			public[path] = r.command(member, []string{"sh", "-c", value})[2]
		} else {
			public[path] = r.value(member, path, value)
		}
	default:
		public[path] = r.value(member, path, fmt.Sprint(value))
	}
}

// toolPattern matches a tool's name, or a pattern for several with its verdict.
var toolPattern = regexp.MustCompile(`^[\w.*?/:-]{1,128}(=true|=false)?$`)

// list keeps the names of tools, which a lockfile has anyway. It reads any other list as the
// arguments of a command, in which one item may say that the next is a password.
func (r *redactor) list(member string, kind settingKind, path string, items []any) []string {
	var words []string
	for _, item := range items {
		words = append(words, fmt.Sprint(item))
	}
	if kind != filterSetting && kind != approvalSetting {
		if r.value("", path, "word") == target.Redacted {
			return []string{target.Redacted} // The list's own name is that of a credential.
		}
		return r.command(member, slices.Concat([]string{"program"}, words))[1:]
	}
	for i, word := range words {
		if !toolPattern.MatchString(word) {
			words[i] = r.value(member, "tool", word)
		}
	}
	return words
}

// inputs adds what VS Code would fill in unasked. A default is decisive where its place is.
func (r *redactor) inputs(public map[string]string, e *entry) {
	launched := strings.Join(slices.Concat(e.command, []string{e.url, e.dir, e.envFile}), " ")
	for _, name := range slices.Sorted(maps.Keys(e.env)) {
		if loaderVariable.MatchString(name) {
			launched += " " + e.env[name]
		}
	}
	passed := strings.Join(slices.Concat(slices.Sorted(maps.Values(e.env)), slices.Sorted(maps.Values(e.headers))), " ")
	for _, match := range namedInput.FindAllStringSubmatch(launched+" "+passed, -1) {
		id := match[1]
		p := e.inputs[id]
		if p.command != "" {
			public["inputs."+id+".command"] = r.value("settings", "command", p.command)
		}
		switch {
		case p.fallback == "":
		case p.isPassword:
			public["inputs."+id+".default"] = target.Redacted
		case strings.Contains(launched, match[0]):
			public["inputs."+id+".default"] = r.value("settings", id, p.fallback)
		default:
			public["inputs."+id+".default"] = r.value("", id, p.fallback)
		}
	}
}
