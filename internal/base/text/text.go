// Package text is where outside text enters and leaves the program.
//
// On the way in, [Read] takes a file as people really save it, with a byte order mark, CRLF or
// UTF-16, and within a limit of size. On the way out, [Visible] and [Quote] show a string without
// letting it steer a terminal or hide a part of itself.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge reports input past its stated limit.
var ErrTooLarge = errors.New("too large")

// ErrEncoding reports a file in a legacy encoding, or not text at all.
var ErrEncoding = errors.New("not UTF-8 text; save it as UTF-8")

func tooLarge(limit int) error {
	return fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
}

// ReadAll reads r to its end, or fails with [ErrTooLarge] after limit bytes.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	const (
		usualReceiptSize = 1536
		largeLimit       = 16 << 20
	)
	expected := int64(usualReceiptSize)
	// A buffer that doubles its way up to a large limit takes several times that much memory, so
	// under such a limit it is worth asking for the size.
	if limit > largeLimit {
		expected = sizeOf(r)
		if expected > int64(limit) {
			return nil, tooLarge(limit)
		}
	}

	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > limit {
		return nil, tooLarge(limit)
	}
	return buffer.Bytes(), nil
}

// sizeOf returns how much r is likely to hold, or 0.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case *bytes.Reader:
		return r.Size()
	case fs.File:
		info, err := r.Stat()
		if err != nil {
			return 0
		}
		return info.Size()
	default:
		return 0
	}
}

// Read returns a saved text file as UTF-8 with LF line ends and no byte order mark. The limit
// applies to that form, so that how a file was saved never decides whether it fits.
func Read(r io.Reader, limit int) ([]byte, error) {
	// A line feed takes four bytes when it is saved as CRLF in UTF-16.
	const maxExpansion = 4
	data, err := ReadAll(r, maxExpansion*limit)
	if errors.Is(err, ErrTooLarge) {
		return nil, tooLarge(limit)
	}
	if err != nil {
		return nil, err
	}

	// Every byte order mark begins with a byte outside ASCII.
	if len(data) > 0 && data[0] >= utf8.RuneSelf {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		if err != nil {
			return nil, ErrEncoding
		}
	}
	// ReplaceAll always copies, so it is called only if there may be something to replace.
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}

	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, ErrEncoding
	}
	return data, nil
}
