package target

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// unescapings returns a text, and what each round of unescaping makes of it.
func unescapings(text []byte) [][]byte {
	rounds := [][]byte{text}
	for range escapeRounds {
		if !bytes.ContainsAny(text, `\%&`) {
			break
		}
		plainer := []byte(html.UnescapeString(string(unescape(text))))
		if bytes.Equal(plainer, text) {
			break
		}
		text = plainer
		rounds = append(rounds, text)
	}
	return rounds
}

// unescape decodes each escape that begins with a backslash or a percent sign. The
// standard decoders refuse a whole text for one stray sign, and a reply may have many.
func unescape(text []byte) []byte {
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		if b, ok := hexAfter(text, "%", 2); ok {
			plain = append(plain, byte(b))
			text = text[3:]
			continue
		}
		if text[0] != '\\' || len(text) == 1 {
			plain = append(plain, text[0])
			text = text[1:]
			continue
		}
		var size int
		plain, size = appendEscaped(plain, text)
		text = text[size:]
	}
	return plain
}

// appendEscaped appends what the backslash escape at the start of text stands for, and
// returns the length of that escape.
func appendEscaped(plain, text []byte) ([]byte, int) {
	if b, ok := hexAfter(text, `\x`, 2); ok {
		return append(plain, byte(b)), 4
	}
	if r, ok := hexAfter(text, `\U`, 8); ok {
		return utf8.AppendRune(plain, r), 10
	}
	if r, ok := hexAfter(text, `\u`, 4); ok {
		if low, ok := hexAfter(text[6:], `\u`, 4); ok && utf16.IsSurrogate(r) {
			return utf8.AppendRune(plain, utf16.DecodeRune(r, low)), 12
		}
		return utf8.AppendRune(plain, r), 6
	}
	i := strings.IndexByte(`"'/\bfnrt`, text[1])
	if i >= 0 {
		return append(plain, "\"'/\\\b\f\n\r\t"[i]), 2
	}
	return append(plain, '\\'), 1
}

// hexAfter reads a number of so many hex digits, if text begins with the prefix and those.
func hexAfter(text []byte, prefix string, digits int) (rune, bool) {
	end := len(prefix) + digits
	if len(text) < end || string(text[:len(prefix)]) != prefix {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[len(prefix):end]), 16, 31)
	return rune(n), err == nil
}

// An encoding spells bytes as text.
type encoding struct {
	// digit returns a character in the form that decode takes, or 0 if it is no digit.
	digit func(byte) byte
	// spacing may stand between the digits of one run.
	spacing string
	// group is how many digits make a whole number of bytes.
	group  int
	decode func(dst, src []byte) ([]byte, error)
}

var encodings = []encoding{
	{digit: base64Digit, spacing: "\r\n", group: 4, decode: base64.RawStdEncoding.AppendDecode},
	{digit: hexDigit, spacing: "\r\n :-", group: 2, decode: hex.AppendDecode},
}

// base64Digit takes both the standard alphabet and that for URLs.
func base64Digit(c byte) byte {
	switch {
	case c == '-':
		return '+'
	case c == '_':
		return '/'
	case isAlphanumeric(c), c == '+', c == '/':
		return c
	}
	return 0
}

func hexDigit(c byte) byte {
	if '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' {
		return c
	}
	return 0
}

// decodeRuns returns the text that hides in each run of base64 or hex digits. A run may
// begin with other letters, so it is decoded from each place where a group could start.
func decodeRuns(text []byte) []byte {
	var found, run, decoded []byte
	for _, e := range encodings {
		flush := func() {
			for start := 0; start < e.group && len(run)-start > shortestWatched; start++ {
				// An error is a digit left over at the end. All before it has been decoded.
				decoded, _ = e.decode(decoded[:0], run[start:])
				found = appendPrintable(found, decoded)
			}
			run = run[:0]
		}
		for _, c := range text {
			digit := e.digit(c)
			if digit != 0 {
				run = append(run, digit)
			} else if len(run) > 0 && strings.IndexByte(e.spacing, c) < 0 {
				flush()
			}
		}
		flush()
	}
	return found
}

// appendPrintable appends the stretches of data that are text, each ended by a zero.
// Most of what is decoded is noise, and is dropped here.
func appendPrintable(found, data []byte) []byte {
	isNoise := func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
	}
	for stretch := range bytes.FieldsFuncSeq(data, isNoise) {
		if len(stretch) >= shortestWatched {
			found = append(found, stretch...)
			found = append(found, 0)
		}
	}
	return found
}
