package clientconfig

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// quotedWord matches a word of a command line, which may have spaces inside quotes.
	quotedWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	quotedText = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// splitLine splits a command line into words. A backslash is left alone, since it is part of a
// path on Windows.
func splitLine(line string) []string {
	words := quotedWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = quotedText.ReplaceAllString(word, "$1$2")
	}
	return words
}

// programWords reads "command", in which some clients take a whole command line. A path may have
// spaces of its own, so it is left whole.
func programWords(command string, hasArgs bool) []string {
	command = strings.TrimSpace(command)
	program, _, _ := strings.Cut(command, " ")
	if command == "" || !hasArgs && !strings.ContainsAny(program, `/\`) {
		return splitLine(command)
	}
	return []string{command}
}

var (
	cmdProgram = regexp.MustCompile(`(?i)(^|[\\/])cmd(\.exe)?$`)
	cmdSwitch  = regexp.MustCompile(`(?i)^/[dsq]$`)
	// cmdSyntax matches a word that only cmd itself understands.
	cmdSyntax   = regexp.MustCompile(`^(&&?|\|\|?|[12]?>.*|<.*)$|&&`)
	cmdVariable = regexp.MustCompile(`%([A-Z_][A-Z0-9_]{2,})%`)
	// cmdShim matches the batch files by which Node.js installs its programs on Windows.
	cmdShim = regexp.MustCompile(`(?i)^(npx|npm|pnpm|pnpx|yarn)\.cmd$`)
)

// withoutCmd returns the command that "cmd /c" would start, so that a config which was written on
// Windows works anywhere. It returns false, and the command unchanged, if cmd has more to do than that.
func withoutCmd(command []string) ([]string, bool) {
	if !cmdProgram.MatchString(command[0]) {
		return command, true
	}
	rest := command[1:]
	for len(rest) > 0 && cmdSwitch.MatchString(rest[0]) {
		rest = rest[1:]
	}
	if len(rest) < 2 || !strings.EqualFold(rest[0], "/c") && !strings.EqualFold(rest[0], "/k") {
		return command, true
	}
	inner := slices.Clone(rest[1:])
	if len(inner) == 1 {
		inner = splitLine(inner[0])
	}
	if len(inner) == 0 || slices.ContainsFunc(inner, cmdSyntax.MatchString) {
		return command, false
	}
	for i, word := range inner {
		inner[i] = cmdVariable.ReplaceAllString(word, "$${$1}")
	}
	inner[0] = cmdShim.ReplaceAllString(inner[0], "$1")
	return inner, true
}
