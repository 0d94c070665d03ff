package target

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells words that people chose from strings that a machine or a password rule
// made. It goes by their shape, and has two standards. A value that stands alone must be
// ordinary, which "hunter2" is not. Where its place shows it to be a name, as for a package
// or a host, "context7" will do.

var (
	// hump matches a word in one case, a capitalised one, or digits.
	hump = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{Lu}+|[0-9]+`)
	// initials matches the place where they end, as in APIKey.
	initials = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	// oneCase matches a word in lower case, in upper case, or with one capital at its start.
	oneCase = regexp.MustCompile(`^(\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{Lu}+)$`)
	// shortCode matches the likes of s3, k8s, utf8, 4o and v1beta1.
	shortCode  = regexp.MustCompile(`^([a-z]{0,3}[0-9][a-z]?|[A-Z]{0,3}[0-9][A-Z]?|[a-z]{1,2}[0-9]{2}|v[0-9]{1,2}(alpha|beta)[0-9]?)$`)
	smallCount = regexp.MustCompile(`^[0-9]{1,2}$`)
	// oddPair matches neighbours that random letters often have and words hardly ever do.
	oddPair = regexp.MustCompile(`(?i)q[^ul]|j[^aeiosuvw]|[^abdenorsu]j|[^aeinoruy]x|x[^acefhimoptuy]|` +
		`z[^aeilouyz]|[cfjkmpqvwx][vz]|[bg]z[^i]|gv|v[bdfghjkqtw]|[fw][gq]|hh|ii[^n]|uu|y[iuy][iuy]`)
	consonants = regexp.MustCompile(`[b-df-hj-np-tv-xz]+`)
)

// isPronounceable reports whether some letters could be a word. Short ones may be
// initials, and those of other scripts are not judged.
func isPronounceable(letters string, mostConsonants int) bool {
	word := strings.ToLower(letters)
	if len(word) <= 5 || utf8.RuneCountInString(word) != len(word) {
		return true
	}
	vowels := len(word)
	for _, run := range consonants.FindAllString(word, -1) {
		if len(run) > mostConsonants {
			return false
		}
		vowels -= len(run)
	}
	return len(word) <= 10 || 5*vowels >= len(word)
}

// isWord reports whether s is one ordinary word.
func isWord(s string) bool {
	const longest, mostConsonants = 14, 4
	if utf8.RuneCountInString(s) > longest || !oneCase.MatchString(s) {
		return false
	}
	return isPronounceable(s, mostConsonants) && (len(s) <= 5 || !oddPair.MatchString(s))
}

func splitHumps(s string) []string {
	return hump.FindAllString(initials.ReplaceAllString(s, "$1 $2"), -1)
}

func splitWords(s string) []string {
	return strings.FieldsFunc(s, func(c rune) bool { return c == '-' || c == '_' || c == '.' })
}

// isOrdinary reports whether s is an ordinary word, or several in one case, such as
// read-only, LOG_LEVEL or us-east-1.
func isOrdinary(s string) bool {
	words := splitWords(s)
	if len(words) > 1 && s != strings.ToLower(s) && s != strings.ToUpper(s) {
		return false
	}
	codes := 0
	for _, word := range words {
		switch {
		case isWord(word), smallCount.MatchString(word):
		case shortCode.MatchString(word):
			codes++
		default:
			return false
		}
	}
	return len(words) > 0 && codes <= 1
}

// isCompound reports whether s is up to so many ordinary words in camel case, such as
// TypeScript. Alone that may be a password, but as one segment of a path it is a folder or a project.
func isCompound(s string, mostWords int) bool {
	const shortest = 3
	humps := splitHumps(s)
	if len(humps) > mostWords || strings.Join(humps, "") != s || namesCredential(s) {
		return false
	}
	return all(humps, func(hump string) bool { return len(hump) >= shortest && isWord(hump) })
}

// isName reports whether s could be what someone called a program, a file or a host.
func isName(s string) bool {
	words := splitWords(s)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !isNameWord(word) })
}

// isNameWord takes a word in camel case, with at most one short number in it.
func isNameWord(word string) bool {
	const longest, mostConsonants, mostDigits = 30, 6, 4
	if utf8.RuneCountInString(word) > longest {
		return false
	}
	humps := splitHumps(word)
	numbers := 0
	stubs := 0
	for _, h := range humps {
		switch {
		case unicode.IsDigit(rune(h[0])) && len(h) > mostDigits:
			return false
		case unicode.IsDigit(rune(h[0])):
			numbers++
		case !isPronounceable(h, mostConsonants):
			return false
		case len(h) <= 2:
			stubs++
		}
	}
	return strings.Join(humps, "") == word && numbers <= 1 && stubs <= 2 && (stubs < 2 || len(word) <= 6)
}

var (
	credentialWord = regexp.MustCompile(`passw|passphrase|passcode|secret|credential|` +
		`(keys?|tokens?|pass|pwd|auth|authorization|bearer|cookies?|jwt|dsn)$|` +
		`^(pw|pat|pin|otp|totp|psk|creds?|sig|signature|session|sid|salt|seed|mnemonic|license|login|access)$`)
	passwordName = regexp.MustCompile(`(?i)pass(w(or)?d|phrase)?$`)
	// aboutCredential has the last words that turn a name to something else, as in --token-file.
	aboutCredential = strings.Fields("file path dir env var type mode method url uri endpoint host port " +
		"header name timeout ttl limit size length scope scopes provider region")
)

// namesCredential reports whether a flag, a header or a variable is named as one that
// holds a credential.
func namesCredential(name string) bool {
	words := splitHumps(name)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	if len(words) == 0 || words[0] == "no" || words[0] == "max" || slices.Contains(aboutCredential, words[len(words)-1]) {
		return false
	}
	return slices.ContainsFunc(words, credentialWord.MatchString)
}
