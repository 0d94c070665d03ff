package target

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A commandLine rewrites the words of a command in order. What a word is depends on
// those before it.
type commandLine struct {
	*withholder
	name string // for the variable of a word that has no flag to be named after

	program  string // "" until it has been seen
	previous string
	// runner is the last word that is one of runners or launchers, and "" after its package.
	runner string
	// wantsPackage is set while the runner's own flags last.
	wantsPackage bool
	// namesUser is set once the program has been given a user, after which -p is a password.
	namesUser bool
}

var (
	// A package or an image follows one of runners, or one of launchers and its verb.
	runners   = strings.Fields("npx bunx pnpx uvx dnx")
	launchers = strings.Fields("docker podman nerdctl npm pnpm yarn bun deno uv pipx go")
	verbs     = strings.Fields("run exec dlx")
	// packageFlags and valueFlags are the flags of a runner that take the next word.
	packageFlags = strings.Fields("--package --from --with --spec")
	valueFlags   = strings.Fields("-e --env --env-file -v --volume --mount --name --network --add-host -p --publish -u --user " +
		"-w --workdir -l --label --pull --platform --entrypoint --python --directory --project --index --index-url --registry")
	shells = strings.Fields("sh bash zsh dash cmd pwsh powershell")

	// shortCredential matches the letters that programs use for a password, a key or a token.
	shortCredential = regexp.MustCompile(`^-[pPkKtTawWsS]$`)
	// bareCredential matches a word that names the next one as a credential, as in "--set password VALUE".
	bareCredential = regexp.MustCompile(`^([a-z]+[._-])?(passw(or)?d|secret|token|api[_-]?key)$`)
	// userFlag matches a flag that names a user. To Python itself, -u means something else.
	userFlag = regexp.MustCompile(`^(-[uU]|--user(name)?(=|$))`)
	// wordFlag matches the flags that begin with -p and are no password joined to it.
	wordFlag = regexp.MustCompile(`^-[pP](ort|ath|rofile|roject|roxy|refix|rotocol|rovider|` +
		`lugin|retty|rivate|ublic|ool|arallel|ass|assword|wd?)s?([-_=]|$)`)
	javaFlag  = regexp.MustCompile(`^-X[a-z]{2}[0-9]{1,5}[kmgKMG]?$`)
	shellFlag = regexp.MustCompile(`^(-[a-z]{0,3}c|/[cC]|-Command)$`)
	// shellWord matches a word of a shell's line, which may have quoted spaces.
	shellWord     = regexp.MustCompile(`(?s)(?:\\.|'[^']*(?:'|$)|"(?:\\.|[^"\\])*(?:"|$)|\S)+`)
	shellOperator = regexp.MustCompile(`^(&&|\|\|?|;|exec)$`)
	shellSyntax   = regexp.MustCompile(`^("?\$(@|[A-Z_]+)"?|[12]?>(&[12]|/dev/null))$`)
	headerLine    = regexp.MustCompile(`(?s)^([A-Za-z][A-Za-z-]*)(: *)(.*)$`)
	upperName     = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
)

// next rewrites the next word.
func (c *commandLine) next(word string) string {
	rewritten := c.word(word)
	_, _, isAssignment := cutAssignment(word)
	name := path.Base(withSlashes(word))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	// After "cmd /c", the words that follow are a command of their own.
	if c.program == "" && !isAssignment || c.windowsFlag() == "/c" {
		c.program = name
	}
	switch {
	case c.isPackageNext() && !strings.HasPrefix(word, "-"):
		c.runner = ""
		c.wantsPackage = false
	case c.wantsPackage:
	case slices.Contains(runners, name), slices.Contains(launchers, name):
		c.runner = name
		c.wantsPackage = slices.Contains(runners, name)
	case c.runner != "" && slices.Contains(verbs, word):
		c.wantsPackage = true
	}
	if userFlag.MatchString(word) && !c.wantsPackage && !strings.HasPrefix(c.program, "py") {
		c.namesUser = true
	}
	c.previous = word
	return rewritten
}

func (c *commandLine) isPackageNext() bool {
	return c.wantsPackage && !slices.Contains(valueFlags, c.previous) && !slices.Contains(packageFlags, c.previous)
}

// mayBePackage reports whether the next word stands where a package or a module is named.
func (c *commandLine) mayBePackage() bool {
	if c.previous == "-m" {
		return strings.HasPrefix(c.program, "py")
	}
	return c.isPackageNext() || c.wantsPackage && slices.Contains(packageFlags, c.previous) || c.runner == "npx" && c.previous == "-p"
}

// flag returns the flag whose value the next word may be, or "".
func (c *commandLine) flag() string {
	if strings.HasPrefix(c.previous, "-") && isFlag(c.previous) {
		return c.previous
	}
	return ""
}

func (c *commandLine) word(word string) string {
	flag := c.flag()
	name, value, isAssignment := cutAssignment(word)
	isLongFlag := strings.HasPrefix(word, "--") && (isAssignment || isFlag(word))
	switch {
	case c.program == "" && !isAssignment:
		return c.keepIf(isProgram, "program", word)
	case isLongFlag && !isAssignment, len(word) == 2 && isFlag(word):
		return word
	case namesCredential(flag) && !isLongFlag:
		return c.credential(flag, word)
	case bareCredential.MatchString(c.previous) && !isFlag(word) && !isLongFlag:
		return c.credential(c.previous, word)
	case shortCredential.MatchString(flag) && !c.wantsPackage && !isLongFlag:
		return c.afterShortFlag(c.name, word)
	case shellFlag.MatchString(flag+c.windowsFlag()) && slices.Contains(shells, c.program):
		return c.shellLine(word)
	case isFlag(word):
		return word
	case strings.HasPrefix(word, "-") && !isAssignment && len(word) > 2 && isFlag(word[:2]) && word[1] != '-':
		return c.joinedToFlag(word[:2], word[2:])
	case c.mayBePackage() && isPackage(mask.ReplaceAllString(word, maskedWord)):
		return word
	case isAssignment && shortCredential.MatchString(name):
		return name + "=" + c.afterShortFlag(c.name, value)
	case isAssignment && (name == "--header" || name == "--env"):
		return name + "=" + c.operand(name, value)
	case isAssignment && name[0] == '-':
		return name + "=" + c.setting(name, value)
	}
	return c.operand(flag, word)
}

// windowsFlag returns the previous word if it is one such as /c.
func (c *commandLine) windowsFlag() string {
	if len(c.previous) == 2 && c.previous[0] == '/' {
		return c.previous
	}
	return ""
}

// operand rewrites a word that is no flag.
func (c *commandLine) operand(flag, word string) string {
	if name, value, ok := cutAssignment(word); ok && (!strings.Contains(value, ";") || upperName.MatchString(name)) {
		return name + "=" + c.setting(name, value)
	}
	header := headerLine.FindStringSubmatch(word)
	if header != nil && (flag == "-H" || strings.HasSuffix(flag, "-header")) {
		if authScheme.MatchString(header[3]) {
			return header[1] + header[2] + c.credential(header[1], header[3])
		}
		return header[1] + header[2] + c.setting(header[1], header[3])
	}
	namesVariable := (flag == "-e" || strings.HasSuffix(flag, "-env")) && upperName.MatchString(word) && isName(word)
	namesVolume := (flag == "-v" || flag == "--volume") && c.wantsPackage && isMount("./"+word) && !isAbsolute(word)
	if namesVariable || namesVolume || script.MatchString(word) && isProgram(word) {
		return word
	}
	return c.value(c.name, word)
}

// joinedToFlag rewrites a word such as -pVALUE, which is how database clients take a password.
func (c *commandLine) joinedToFlag(flag, value string) string {
	if flag == "-p" && !c.wantsPackage {
		return flag + c.credential(c.name, value)
	}
	return flag + c.afterShortFlag(c.name, value)
}

// afterShortFlag rewrites the value of a flag such as -p, which may be a port or a password.
func (c *commandLine) afterShortFlag(name, value string) string {
	if anyURL.MatchString(value) {
		return c.url(name, value)
	}
	isPort := port.MatchString(value) && (!c.namesUser || c.previous != "-p")
	isEvident := isPort || isAddress(value) || transport.MatchString(value) ||
		strings.HasPrefix(value, ".") && isFolder(value) || evidentPackage.MatchString(value) && isPackage(value)
	if isEvident {
		return value
	}
	return c.credential(name, value)
}

// shellLine rewrites the argument of "sh -c" as a command of its own.
func (c *commandLine) shellLine(line string) string {
	inner := &commandLine{withholder: c.withholder, name: c.name}
	return shellWord.ReplaceAllStringFunc(line, func(word string) string {
		switch {
		case shellOperator.MatchString(word) && !namesCredential(inner.flag()):
			inner = &commandLine{withholder: c.withholder, name: c.name}
		case shellSyntax.MatchString(word):
			inner.previous = word
		default:
			return inner.next(word)
		}
		return word
	})
}

// isFlag reports whether a word is a flag with no value joined to it.
func isFlag(word string) bool {
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		return name == "" || name[0] != '-' && isName(name)
	}
	name, isShort := strings.CutPrefix(word, "-")
	switch {
	case !isShort || name == "":
		return false
	case len(name) == 1:
		return isName(name)
	case name[0] == 'p' || name[0] == 'P':
		return wordFlag.MatchString(word) && isOrdinary(name)
	}
	isCamelCase := name[0] >= 'A' && name[0] <= 'Z' && !strings.ContainsAny(name, "0123456789") && isName(name)
	return isOrdinary(name) || isCamelCase || javaFlag.MatchString(word)
}

// cutAssignment cuts NAME=value or --flag=value. The padding of base64 makes neither.
func cutAssignment(word string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(word, "=")
	if !ok || strings.HasPrefix(value, "=") {
		return "", "", false
	}
	if strings.HasPrefix(name, "-") {
		return name, value, isFlag(name)
	}
	return name, value, isOrdinary(name) || upperName.MatchString(name) && isName(name)
}
