package target

import (
	"bytes"
	"regexp"
	"slices"
)

// shortestWatched is the length of the shortest text that is looked for. Anything shorter
// would be found in harmless text.
const shortestWatched = 6

// How often a reply is decoded, for text that was encoded more than once.
const (
	escapeRounds = 4
	binaryRounds = 2
)

// A surrounding says where a text has to stand to count as found.
type surrounding int

// The surroundings, from the widest to the narrowest.
const (
	// anywhere is for text that no reply has by chance.
	anywhere surrounding = iota
	// wholeWord is for a name, which may be the start or the end of another.
	wholeWord
	// asCredential is for a stock password. It counts only where it is presented as a
	// credential: after "=" or a word such as "token", before "@", or in base64 or hex.
	asCredential
)

type needle struct {
	text  string
	where surrounding
	label string
}

// A finder looks for known texts in a reply, however the reply spells them.
//
// A reply is searched as it is, and again after each round of decoding: JSON and Go
// escapes, percent-encoding, HTML entities, and base64 or hex at any alignment. Letter
// case is ignored. The number of rounds is fixed, so the cost is linear in the reply.
type finder struct {
	byStart map[[shortestWatched]byte][]needle
	// pairs has the first two bytes of each needle, and spares most look-ups in byStart.
	pairs [256][4]uint64
}

// add makes [finder.find] return label for a reply that has the text.
func (f *finder) add(text string, where surrounding, label string) {
	// Decoding a reply also decodes any escape that the text itself seems to have.
	for _, spelling := range unescapings([]byte(text)) {
		folded := fold(spelling)
		if len(folded) < shortestWatched {
			continue
		}
		if f.byStart == nil {
			f.byStart = map[[shortestWatched]byte][]needle{}
		}
		start := [shortestWatched]byte(folded)
		n := needle{text: string(folded), where: where, label: label}
		if !slices.Contains(f.byStart[start], n) {
			f.byStart[start] = append(f.byStart[start], n)
			f.pairs[start[0]][start[1]/64] |= 1 << (start[1] % 64)
		}
	}
}

// find returns the label of a text that the reply has, or "".
func (f *finder) find(reply []byte) string {
	if len(f.byStart) == 0 {
		return ""
	}
	for round := 0; ; round++ {
		for _, spelling := range unescapings(reply) {
			label := f.scan(fold(spelling), round > 0)
			if label != "" {
				return label
			}
			reply = spelling
		}
		if round == binaryRounds {
			return ""
		}
		reply = decodeRuns(reply)
	}
}

// scan searches folded text, which wasEncoded if it came out of base64 or hex.
func (f *finder) scan(text []byte, wasEncoded bool) string {
	for i := 0; i+shortestWatched <= len(text); i++ {
		if f.pairs[text[i]][text[i+1]/64]&(1<<(text[i+1]%64)) == 0 {
			continue
		}
		for _, n := range f.byStart[[shortestWatched]byte(text[i:])] {
			end := i + len(n.text)
			if end <= len(text) && string(text[i:end]) == n.text && n.fits(text[:i], text[end:], wasEncoded) {
				return n.label
			}
		}
	}
	return ""
}

// introduction matches the end of a text that goes on to give a credential.
var introduction = regexp.MustCompile(`(=|[a-z0-9]:|(key|token|secret|pass|password|pwd|auth|credentials?|bearer|basic)( is)?[ :'"(]+)$`)

// fits reports whether the needle counts as found between two texts.
func (n needle) fits(before, after []byte, wasEncoded bool) bool {
	if n.where == anywhere {
		return true
	}
	if len(before) > 0 && isAlphanumeric(before[len(before)-1]) && isAlphanumeric(n.text[0]) {
		return false
	}
	if len(after) > 0 && isAlphanumeric(after[0]) && isAlphanumeric(n.text[len(n.text)-1]) {
		return false
	}
	if n.where == wholeWord || wasEncoded {
		return true
	}
	const reach = 20
	return bytes.HasPrefix(after, []byte("@")) || introduction.Match(before[max(0, len(before)-reach):])
}

// fold gives one spelling to both letter cases, to a space and the "+" that stands for
// it in a query, and to both separators of a path.
func fold(text []byte) []byte {
	folded := bytes.ToLower(text)
	for i, c := range folded {
		switch c {
		case '+':
			folded[i] = ' '
		case '\\':
			folded[i] = '/'
		}
	}
	return folded
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
