package search

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/change"
)

// Limits of a query.
const (
	MaxQueryLength = 1000
	MaxTerms       = 20
)

// A Query is some terms, all of which a tool must match.
type Query struct {
	terms []term
}

// A term is either a word or a hint.
type term struct {
	stem string
	// kindred has the stems of the other words for the same action.
	kindred []string
	// hint is in the words of [change.HintWords]. A word may have one too, which it suggests.
	hint string
}

// fillers are the words that make a question of a query, as in "who can delete things?".
var fillers = strings.Fields(`a an and any anything are can could do does for has have i in is it let lets me my of on
	or server servers something stuff that the thing things to tool tools what which who with`)

// actions has the words that servers use for one kind of action, and the hint that suggests it.
var actions = []struct {
	words string
	hint  string
}{
	{words: "delete remove erase destroy purge", hint: "destructive"},
	{words: "edit modify update overwrite"},
	{words: "execute exec run evaluate eval"},
}

// ParseQuery reads what a user typed.
func ParseQuery(typed string) (*Query, error) {
	if len(typed) > MaxQueryLength {
		return nil, problem.Usagef("a query has at most %d bytes", MaxQueryLength)
	}
	query := new(Query)
	var skipped []term
	fields := strings.Fields(typed)
	for len(fields) > 0 {
		hint, length := hintAt(fields)
		if length > 0 {
			query.terms = append(query.terms, term{hint: hint})
			fields = fields[length:]
			continue
		}
		for _, word := range wordsOf(fields[0]) {
			if slices.Contains(fillers, word) {
				skipped = append(skipped, termOf(word))
			} else {
				query.terms = append(query.terms, termOf(word))
			}
		}
		fields = fields[1:]
	}

	if len(query.terms) == 0 {
		query.terms = skipped
	}
	if len(query.terms) == 0 || len(query.terms) > MaxTerms {
		return nil, problem.Usagef("a query has from 1 to %d words", MaxTerms)
	}
	return query, nil
}

func termOf(word string) term {
	t := term{stem: stemOf(word)}
	for _, action := range actions {
		stems := stemsOf(action.words)
		if slices.Contains(stems, t.stem) {
			t.kindred = stems
			t.hint = action.hint
		}
	}
	return t
}

// hintAt returns the hint that the first few fields spell, however they are joined, and how many they are.
func hintAt(fields []string) (hint string, length int) {
	const longest = len([...]string{"not", "read", "only"})
	for length = min(longest, len(fields)); length > 0; length-- {
		typed := strings.Join(wordsOf(strings.Join(fields[:length], " ")), "")
		typed = strings.TrimSuffix(typed, "hint")
		if rest, isNegated := strings.CutPrefix(typed, "non"); isNegated {
			typed = "not" + rest
		}
		for _, known := range change.Hints {
			for _, words := range []string{known.True, known.False} {
				if typed == strings.Join(wordsOf(words), "") {
					return words, length
				}
			}
		}
	}
	return "", 0
}

// wordsOf splits a text into words in one case. It splits names such as deleteFile and delete_file too.
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range norm.NFKC.String(text) {
		// An invisible character must not hide the word that it stands in.
		if unicode.Is(unicode.Cf, r) {
			continue
		}
		if unicode.IsLower(previous) && unicode.IsUpper(r) || isUnspaced(previous) != isUnspaced(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }
	return strings.FieldsFunc(cases.Fold().String(spaced.String()), isSeparator)
}

// isUnspaced reports whether a letter is of a script in which spaces do not end each word.
func isUnspaced(r rune) bool {
	const prolongedSound = 'ー'
	return r > unicode.MaxLatin1 &&
		(r == prolongedSound || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func stemsOf(text string) []string {
	words := wordsOf(text)
	for i, word := range words {
		words[i] = stemOf(word)
	}
	return words
}

// stemOf takes the common endings off an English word, so that delete, deletes, deleting and deletion match.
func stemOf(word string) string {
	word = trimEnding(word, "s", "s")
	for _, ending := range []string{"ing", "ion", "ed"} {
		stem := trimEnding(word, ending, "")
		if stem != word {
			word = stem
			break
		}
	}
	word = trimEnding(word, "e", "")
	last := len(word) - 1
	switch {
	case last < minStem:
		return word
	case word[last] == 'y':
		return word[:last] + "i"
	case word[last] == word[last-1] && 'a' <= word[last] && word[last] <= 'z':
		return word[:last] // The letter may have been doubled for an ending, as in "running".
	}
	return word
}

const minStem = 3

// trimEnding leaves an ending on if too little would remain, or if it follows the text that protects it.
func trimEnding(word, ending, protector string) string {
	stem, hasEnding := strings.CutSuffix(word, ending)
	if !hasEnding || len(stem) < minStem || protector != "" && strings.HasSuffix(stem, protector) {
		return word
	}
	return stem
}

// isIn reports whether one of some stems is the term's own.
func (t term) isIn(stems []string) bool {
	if t.stem == "" {
		return false
	}
	if strings.ContainsFunc(t.stem, isUnspaced) {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(stem, t.stem) })
	}
	return slices.Contains(stems, t.stem)
}

func (t term) hasKindredIn(stems []string) bool {
	return slices.ContainsFunc(t.kindred, func(stem string) bool { return slices.Contains(stems, stem) })
}
