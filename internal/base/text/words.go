package text

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Quote returns s in quotes for a message: visible, and cut to a length that
// cannot flood a terminal.
func Quote(s string) string {
	const maxRunes = 80
	if utf8.RuneCountInString(s) > maxRunes {
		s = fmt.Sprintf("%.*s…", maxRunes, s)
	}
	return `"` + Visible(s) + `"`
}

// Count returns "1 receipt" or "2 receipts".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:=@%+-]+$`)

// ShellWords quotes a command for a POSIX shell.
func ShellWords(args ...string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
