// Package userfile reads and writes the files that a user names on the command line. Whatever is
// wrong with such a file is an error of usage, unless its parser says that it cannot know.
package userfile

import (
	"errors"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// IsURL reports whether a user's argument is a URL, and not the name of a file.
func IsURL(name string) bool {
	return strings.Contains(name, "://")
}

// Parse reads a text file of at most limit bytes, and parses it.
func Parse[T any](name string, limit int, parse func([]byte) (T, error)) (T, error) {
	var none T
	data, err := text.ReadFile(name, limit)
	if err != nil {
		return none, problem.Usagef("%w", err)
	}
	value, err := parse(data)
	if err != nil {
		return none, Blame(name, err)
	}
	return value, nil
}

// Blame returns a parser's error as one of a named file.
func Blame(name string, err error) error {
	cause, isClassified := errors.AsType[*problem.Error](err)
	if isClassified && cause.Kind == problem.Unknown {
		return problem.Unknownf("%s: %w", text.Visible(name), err).Hintf("%s", problem.HintOf(err))
	}
	return problem.Usagef("%s: %w", text.Visible(name), err)
}

// ParseTrusted parses a file that evidence is checked against, so it refuses a URL. It returns nil if
// the flag names no file.
func ParseTrusted[T any](flag, name string, limit int, parse func([]byte) (*T, error)) (*T, error) {
	if name == "" {
		return nil, nil
	}
	if IsURL(name) {
		return nil, problem.Usagef("%s takes a file, not a URL", flag).
			Hintf("download it once and keep it: what is fetched with the evidence cannot vouch for it")
	}
	value, err := Parse(name, limit, parse)
	if err != nil {
		return nil, problem.Usagef("%s: %w", flag, err)
	}
	return value, nil
}

// ReadTrusted is like [ParseTrusted], but returns the file's bytes once they have parsed.
func ReadTrusted[T any](flag, name string, limit int, parse func([]byte) (*T, error)) ([]byte, error) {
	var content []byte
	_, err := ParseTrusted(flag, name, limit, func(data []byte) (*T, error) {
		content = data
		return parse(data)
	})
	if err != nil {
		return nil, err
	}
	return content, nil
}

// WriteJSON saves a value as JSON in which no character is invisible.
func WriteJSON(name string, value any) error {
	data, err := canon.Format(value)
	if err != nil {
		return problem.Usagef("%w", err)
	}
	if err := disk.WriteFile(name, []byte(text.VisibleJSON(string(data)))); err != nil {
		return problem.Usagef("%w", err)
	}
	return nil
}
