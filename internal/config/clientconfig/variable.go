package clientconfig

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
)

// An expander rewrites the variables of one entry as ours.
type expander struct {
	config *config
	entry  *entry
	// dir is the folder that paths are found from, or "" for the project's.
	dir string
	// values has what the variables that it makes stand for.
	values map[string]string
	// inputs has the variables that stand for inputs.
	inputs []string
}

var (
	// reference matches ${NAME} with anything in the braces, opencode's {env:NAME} and {file:PATH}, and $NAME.
	reference = regexp.MustCompile(`\$\{[^}]*\}|\{(?:env|file):[^}]*\}|\w?\$[A-Za-z_]\w*`)
	// bareVariable matches a $NAME that is unlikely to be a piece of a password.
	bareVariable = regexp.MustCompile(`\B\$[A-Z_][A-Z0-9_]+\b`)
)

func (x *expander) expand(template string) string {
	return reference.ReplaceAllStringFunc(template, func(written string) string {
		if !strings.HasSuffix(written, "}") {
			return x.expandBare(written)
		}
		inner := strings.TrimPrefix(strings.TrimPrefix(written[:len(written)-1], "$"), "{")
		kind, argument, _ := strings.Cut(inner, ":")
		switch kind {
		case "env":
			return "${" + argument + "}"
		case "input":
			return x.expandInput(argument)
		case "file":
			return x.expandFile(argument, written)
		case "workspaceFolder", "workspaceRoot", "workspacePath", "cwd", "CLAUDE_PROJECT_DIR":
			return x.folder("WORKSPACE_FOLDER", x.config.project)
		case "CLAUDE_PLUGIN_ROOT", "extensionPath":
			return x.folder("PLUGIN_ROOT", ProjectOf(x.config.file))
		case "workspaceFolderBasename":
			return x.variable("WORKSPACE_FOLDER_BASENAME", filepath.Base(x.config.project))
		case "userHome":
			return "${HOME}"
		case "pathSeparator", "/":
			return "/"
		case "config", "command":
			x.entry.skip("it has a ${%s:…}, which only the editor can fill in; use ${env:NAME} instead", kind)
		}
		return written
	})
}

// expandBare rewrites $NAME for a client that expands it. The character before it may be given too.
func (x *expander) expandBare(written string) string {
	before, name, _ := strings.Cut(written, "$")
	_, isSet := x.config.opts.Env(name)
	if x.entry.bareVariables && (isSet || bareVariable.MatchString(written)) {
		return before + "${" + name + "}"
	}
	return written
}

// noteLiteralDollars reports a $NAME that the client would send as it stands. Arguments are left
// out, since a shell may be what expands it there.
func (x *expander) noteLiteralDollars() {
	e := x.entry
	for _, values := range []map[string]string{e.headers, e.env, {"url": e.url}} {
		for name, value := range values {
			if !e.bareVariables && bareVariable.MatchString(value) {
				e.notef("the $ in %s is taken literally; a variable is written ${NAME}", text.Quote(name))
			}
		}
	}
}

// variable returns a reference to a new variable, which has a value unless the environment gives one.
func (x *expander) variable(name, value string) string {
	x.values[name] = value
	return "${" + name + "}"
}

// folder returns the way to a folder from the one that the command runs in. That is a relative path
// where there can be one, since it is the same on every machine, and otherwise a variable.
func (x *expander) folder(variable, dir string) string {
	project := x.config.project
	from := filepath.Join(project, x.dir)
	isPlain := !strings.Contains(x.dir, "${") && !filepath.IsAbs(x.dir) && isInside(project, from)
	// The parent of a linked folder is not the folder that has the link.
	isLinked := realPath(from) != filepath.Join(realPath(project), x.dir)
	relative, err := filepath.Rel(from, dir)
	if err != nil || !isPlain || isLinked || !isInside(project, dir) {
		return x.variable(variable, dir)
	}
	if strings.HasPrefix(relative, ".") {
		return filepath.ToSlash(relative)
	}
	return "./" + filepath.ToSlash(relative)
}

// An input or another file is read again wherever it is used, so both the uses and the size of
// a default are bounded.
const (
	maxLookups     = 1000
	maxDefaultSize = 32 << 10
)

// lookups counts the entry's uses of inputs and of other files, and those in the inputs' defaults.
func (e *entry) lookups() int {
	texts := slices.Concat(e.command, []string{e.url, e.dir, e.envFile})
	texts = slices.AppendSeq(texts, maps.Values(e.env))
	texts = slices.AppendSeq(texts, maps.Values(e.headers))
	written := strings.Join(texts, " ")
	count := strings.Count(written, "{file:")
	for _, match := range namedInput.FindAllStringSubmatch(written, maxLookups+1) {
		count += 1 + strings.Count(e.inputs[match[1]].fallback, "{file:")
	}
	if e.envFile != "" {
		count++
	}
	return count
}

// A prompt is one of VS Code's inputs, which it asks its user for.
type prompt struct {
	fallback   string
	isPassword bool
	// command is the editor's command that gives the value, if nobody is asked.
	command string
}

func parseInputs(value any) map[string]prompt {
	items, _ := value.([]any)
	inputs := map[string]prompt{}
	for _, item := range items {
		var p prompt
		p.fallback, _ = at(item, "default").(string)
		p.isPassword, _ = at(item, "password").(bool)
		p.command, _ = at(item, "command").(string)
		id, _ := at(item, "id").(string)
		inputs[id] = p
	}
	return inputs
}

// expandInput gives an input a variable that is named after it, and that falls back on its default.
func (x *expander) expandInput(id string) string {
	name := target.VariableName(id)
	x.inputs = append(x.inputs, name)
	p := x.entry.inputs[id]
	fallback := p.fallback
	if len(fallback) > maxDefaultSize {
		x.entry.skip("the default of the input %s is longer than 32 KiB", text.Quote(id))
		return ""
	}
	if !strings.Contains(fallback, "${input:") {
		fallback = x.expand(fallback)
	}
	switch {
	case fallback == "":
		return "${" + name + "}"
	case p.isPassword:
		return x.variable(name, fallback)
	case strings.Contains(fallback, "}"):
		// One of our defaults cannot hold a brace.
		return fallback
	}
	return "${" + name + ":-" + fallback + "}"
}
