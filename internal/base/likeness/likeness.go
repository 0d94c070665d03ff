// Package likeness guesses which of some new things an old one has become. A guess is only ever a hint.
package likeness

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// maxPairs bounds the pairs that are scored. With more, nothing is guessed.
const maxPairs = 250_000

// maxDescription is how many bytes of a description are read.
const maxDescription = 2000

// threshold is the least score of a match. A name alone passes it if two thirds of the name are the
// same, and so do a description and parts that are the same under another name.
const threshold = 0.4

// minLetters keeps a very short name from being found within many others.
const minLetters = 6

// An Item is something that has a name, such as a tool or a parameter.
type Item struct {
	Name        string
	Description string
	// Parts are the names of what the item is made of, such as the parameters of a tool.
	Parts []string
}

// Match returns, by the index of each old item that looks like a new one, the index of that one. No new
// item is matched twice, and the closest pairs are matched first.
func Match(old, current []Item) map[int]int {
	if len(old) == 0 || len(current) == 0 || len(old)*len(current) > maxPairs {
		return nil
	}
	type candidate struct {
		from, to int
		score    float64
	}
	var candidates []candidate
	currentProfiles := profiles(current)
	for from, a := range profiles(old) {
		for to, b := range currentProfiles {
			if score := a.closeness(b); score >= threshold {
				candidates = append(candidates, candidate{from: from, to: to, score: score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })

	matches := map[int]int{}
	isTaken := map[int]bool{}
	for _, c := range candidates {
		if _, isMatched := matches[c.from]; !isMatched && !isTaken[c.to] {
			matches[c.from] = c.to
			isTaken[c.to] = true
		}
	}
	return matches
}

// A profile is an item as sorted sets.
type profile struct {
	// letters has each three letters in a row of the name, so that case and punctuation do not count.
	letters []string
	words   []string
	parts   []string
}

var word = regexp.MustCompile(`[\pL\pN]+`)

func wordsOf(s string) []string {
	return word.FindAllString(strings.ToLower(s[:min(len(s), maxDescription)]), -1)
}

func profiles(items []Item) []profile {
	var all []profile
	for _, item := range items {
		name := []rune("^" + strings.Join(wordsOf(item.Name), "") + "$")
		var letters []string
		for i := 0; i+3 <= len(name); i++ {
			letters = append(letters, string(name[i:i+3]))
		}
		all = append(all, profile{letters: setOf(letters), words: setOf(wordsOf(item.Description)), parts: setOf(item.Parts)})
	}
	return all
}

func setOf(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// closeness is from 0 to 1.3. The products are rounded, so that no machine fuses them with the sum.
func (a profile) closeness(b profile) float64 {
	// A name that has only gained or lost a word is close, however long that word is.
	within := float64(countShared(a.letters, b.letters)) / float64(max(min(len(a.letters), len(b.letters)), minLetters))
	name := float64(0.6 * max(shared(a.letters, b.letters), 0.8*within))
	description := float64(0.55 * shared(a.words, b.words))
	parts := float64(0.15 * shared(a.parts, b.parts))
	return name + description + parts
}

// shared returns the Dice coefficient of two sorted sets, which is 0 if either is empty.
func shared(a, b []string) float64 {
	return float64(2*countShared(a, b)) / float64(max(len(a)+len(b), 1))
}

func countShared(a, b []string) int {
	count := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch strings.Compare(a[i], b[j]) {
		case -1:
			i++
		case 1:
			j++
		default:
			count++
			i++
			j++
		}
	}
	return count
}
