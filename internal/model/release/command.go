package release

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// An Invocation is a package as a command runs it.
type Invocation struct {
	Name Name
	// Bin is the package's program, or "" for the one that npx or uvx would choose.
	Bin  string
	Args []string
}

// A runner is a program that installs a package and runs it.
type runner struct {
	ecosystem Ecosystem
	// idleFlags change neither what is installed nor how it runs.
	idleFlags []string
	// packageFlags name the package, after which the first word is its program.
	packageFlags []string
}

var (
	npx = runner{
		ecosystem:    NPM,
		idleFlags:    strings.Fields("-y --yes --yes=true -q --quiet -s --silent --prefer-online --ignore-scripts"),
		packageFlags: []string{"-p", "--package"},
	}
	uvx = runner{
		ecosystem:    PyPI,
		idleFlags:    strings.Fields("-q --quiet --isolated --refresh -n --no-cache --no-progress"),
		packageFlags: []string{"--from"},
	}

	binName = regexp.MustCompile(`^\w[\w.-]{0,213}$`)
	// requirement matches a Python requirement with versions, such as "name>=1.2".
	requirement = regexp.MustCompile(`^([\w.-]+) *([<>=!~].*)$`)
)

// IsBin reports whether a word can be the name of a package's program.
func IsBin(word string) bool {
	return binName.MatchString(word)
}

// FromCommand recognizes an npx or uvx command. It declines one that does more than run one package from
// the configured index, such as one with --registry, --with or a git address, since observing the plain
// package would then be observing something else.
func FromCommand(command []string) (Invocation, bool) {
	if len(command) > 2 && programName(command[0]) == "cmd" && strings.EqualFold(command[1], "/c") {
		command = command[2:]
	}
	if len(command) == 0 {
		return Invocation{}, false
	}
	if isUsersOwn(command[0]) {
		return Invocation{}, false
	}
	program := programName(command[0])
	words := command[1:]
	switch {
	case program == "npx":
		return npx.parse(words)
	case program == "uvx":
		return uvx.parse(words)
	case program == "uv" && len(words) > 2 && words[0] == "tool" && words[1] == "run":
		return uvx.parse(words[2:])
	}
	return Invocation{}, false
}

// isUsersOwn reports whether a program is named by a path that is not the system's. It may then be any script.
func isUsersOwn(program string) bool {
	program = strings.ReplaceAll(program, `\`, "/")
	file := path.Clean(program)
	isSystems := strings.HasPrefix(file, "/usr/") || strings.HasPrefix(file, "/opt/homebrew/")
	return strings.Contains(program, "/") && !isSystems
}

// Command returns the plainest npx or uvx command of an invocation whose name is exact.
func (i Invocation) Command() []string {
	runner := []string{"npx", "-y"}
	packageFlag := "--package"
	spec := i.Name.Package + "@" + i.Name.Version
	if i.Name.Ecosystem == PyPI {
		runner = []string{"uvx"}
		packageFlag = "--from"
	}
	if i.Bin != "" {
		return slices.Concat(runner, []string{packageFlag, spec, i.Bin}, i.Args)
	}
	return slices.Concat(runner, []string{spec}, i.Args)
}

func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// parse reads the words that follow the runner's name.
func (r runner) parse(words []string) (Invocation, bool) {
	spec, words, ok := r.cutFlags(words)
	if !ok || len(words) == 0 {
		return Invocation{}, false
	}
	invocation := Invocation{Args: slices.Clone(words[1:])}
	if spec == "" {
		spec = words[0]
	} else if IsBin(words[0]) {
		invocation.Bin = words[0]
	} else {
		return Invocation{}, false
	}

	name, version := cutVersion(spec)
	match := requirement.FindStringSubmatch(spec)
	if r.ecosystem == PyPI && match != nil {
		name = match[1]
		version = match[2]
		if exact := strings.TrimPrefix(version, "=="); PyPI.IsVersion(exact) {
			version = exact
		}
	}
	var err error
	invocation.Name, err = New(r.ecosystem, name, version)
	return invocation, err == nil
}

// cutFlags reads the runner's own flags. It returns the package if one of them names it.
func (r runner) cutFlags(words []string) (spec string, rest []string, ok bool) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		word := words[0]
		words = words[1:]
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case word == "--":
			return spec, words, true
		case slices.Contains(r.idleFlags, word):
		case !slices.Contains(r.packageFlags, flag) || spec != "":
			return "", nil, false
		case hasValue:
			spec = value
		case len(words) > 0:
			spec = words[0]
			words = words[1:]
		}
	}
	return spec, words, true
}
