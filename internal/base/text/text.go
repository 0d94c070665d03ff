// Package text is where outside text enters and leaves the program: files as
// people save them, and strings that must be shown without being obeyed.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge reports input past its stated limit.
var ErrTooLarge = errors.New("too large")

// ErrEncoding reports a file in a legacy encoding, or not text at all.
var ErrEncoding = errors.New("not UTF-8 text; save it as UTF-8")

// ReadAll reads r to its end, or fails with [ErrTooLarge] after limit bytes.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	size := int64(1536) // which holds most receipts
	// A buffer that doubles its way to a large limit takes several times that in memory.
	if limit > 16<<20 {
		if size = sizeOf(r); size > int64(limit) {
			return nil, tooLarge(limit)
		}
	}
	b := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := b.ReadFrom(io.LimitReader(r, int64(limit)+1))
	data := b.Bytes()
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	return data, nil
}

// sizeOf returns how much r is likely to hold, or 0.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case *bytes.Reader:
		return r.Size()
	case fs.File:
		if info, err := r.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// Read returns a saved text file as UTF-8 with LF line ends and no byte order
// mark. The limit applies to that form, so that how a file was saved never
// decides whether it fits.
func Read(r io.Reader, limit int) ([]byte, error) {
	data, err := ReadAll(r, 4*limit) // as UTF-16 with CRLF
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, err
	} else if err == nil && len(data) > 0 && data[0] >= utf8.RuneSelf { // as every byte order mark begins
		data, _, err = transform.Bytes(xunicode.BOMOverride(transform.Nop), data)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	if err != nil || len(data) > limit {
		return nil, tooLarge(limit)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, ErrEncoding
	}
	return data, nil
}

func tooLarge(limit int) error {
	return fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
}

// Visible spells out, as <U+202E>, every character that has no glyph or that
// steers a terminal or the direction of text. Line breaks are among them, so
// the result cannot pose as a second line of output.
func Visible(s string) string {
	if !strings.ContainsFunc(s, Invisible) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if Invisible(r) {
			fmt.Fprintf(&b, "<U+%04X>", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// VisibleMarkdown is [Visible] for Markdown, whose lines and tabs it keeps, and in which angle
// brackets would be taken for a tag.
func VisibleMarkdown(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && Invisible(r) {
			fmt.Fprintf(&b, "⟨U+%04X⟩", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// VisibleJSON is [Visible] for a JSON document, whose value it leaves the same.
func VisibleJSON(doc string) string {
	var b strings.Builder
	for _, r := range doc {
		if r < ' ' || !Invisible(r) { // control characters can only be white space
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Invisible reports whether [Visible] spells a character out.
func Invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	const blankBraille = '\u2800'
	return r == utf8.RuneError || r == blankBraille || !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Quote returns s in quotes for a message: visible, and cut to a length that
// cannot flood a terminal.
func Quote(s string) string {
	const most = 80
	if utf8.RuneCountInString(s) > most {
		s = fmt.Sprintf("%.*s…", most, s)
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
