package target

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// loggedSetting matches a name and its value in a log, in any of the usual notations.
	loggedSetting = regexp.MustCompile(`([A-Za-z][\w.-]*)(["']?(?:=|: *| = )(?:(?i:bearer|basic|token) +)?)("[^"]*"|'[^']*'|[^\s;&,"'/]+[^\s;&,"']*)`)
	loggedBearer  = regexp.MustCompile(`(?i)\b(bearer +)\S{8,}`)
	loggedUser    = regexp.MustCompile(`(://[^:/@\s]*:)\S+@`)
	loggedWord    = regexp.MustCompile(`[^\s"']+`)
	errorClass    = regexp.MustCompile(`(Error|Exception)$`)
	// longRun matches what is long enough to be a key.
	longRun = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	// colour matches the escape sequences that only colour a log, and that could split a secret.
	colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)
)

// shortestMasked spares a log from losing every "1" to a switch such as USE_AUTH=1.
const shortestMasked = 3

// keepForMasking notes a hidden value for [Watchlist.Mask], which also takes out one that is too
// short to watch for. Each line of a value counts, since a log may show only some of them.
func (l *Watchlist) keepForMasking(value string, isCredential bool) {
	if !isCredential && isPublic(value) {
		return
	}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if isCredential && len(line) >= shortestMasked || len(line) >= shortestWatched {
			l.masked = append(l.masked, line)
		}
	}
	// A value that contains another must be replaced first.
	slices.SortStableFunc(l.masked, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Mask returns the lines of a program's log, with [Redacted] in place of each hidden value.
// A program can also read secrets that we never saw, so what has the place or the shape of a
// credential is taken out too.
func (l *Watchlist) Mask(log string) []string {
	var replacements []string
	for _, value := range l.masked {
		replacements = append(replacements, value, Redacted)
	}
	home := homeFolder()
	if home != "" {
		replacements = append(replacements, home, "~")
	}
	log = colour.ReplaceAllString(strings.ToValidUTF8(log, "\uFFFD"), "")
	log = strings.NewReplacer(replacements...).Replace(log)

	lines := strings.FieldsFunc(log, func(c rune) bool { return c == '\n' || c == '\r' })
	for i, line := range lines {
		lines[i] = maskByShape(l.maskSpellings(line))
	}
	return lines
}

// maskSpellings takes out each word that has a part of a hidden value, or an encoding of one. If
// the line still has one, across several words, all of the line goes.
func (l *Watchlist) maskSpellings(line string) string {
	mask := func(text string) string {
		if _, found := l.Find([]byte(text)); found {
			return Redacted
		}
		return text
	}
	return mask(loggedWord.ReplaceAllStringFunc(line, mask))
}

func maskByShape(line string) string {
	line = loggedUser.ReplaceAllString(line, "${1}"+Redacted+"@")
	line = loggedBearer.ReplaceAllString(line, "${1}"+Redacted)
	line = maskSettings(line)
	return longRun.ReplaceAllStringFunc(line, func(run string) string {
		if isName(run) {
			return run
		}
		return Redacted
	})
}

// maskSettings takes out each value that stands under the name of a credential.
func maskSettings(text string) string {
	var masked strings.Builder
	for {
		match := loggedSetting.FindStringSubmatchIndex(text)
		if match == nil {
			return masked.String() + text
		}
		name := text[match[2]:match[3]]
		valueStart := match[6]
		masked.WriteString(text[:valueStart])
		if namesCredential(name) && !errorClass.MatchString(name) && !isVariableName(text[valueStart:match[1]]) {
			masked.WriteString(Redacted)
			text = text[match[1]:]
		} else {
			// The value may hold another setting, as in "error: token=VALUE".
			text = text[valueStart:]
		}
	}
}

// isVariableName reports whether a value is the likes of NOTES_TOKEN, which a log names when it is missing.
func isVariableName(value string) bool {
	value = strings.Trim(value, `"'.`)
	return strings.Contains(value, "_") && value == strings.ToUpper(value) && isOrdinary(value)
}
