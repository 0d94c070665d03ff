package content

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

const (
	maxTOMLSize = 64 << 10
	// maxNesting bounds a file's dots and brackets, since the parser's cost grows with the
	// square of a key's depth.
	maxNesting = 2000
)

// ReadTOML decodes a file into v. Keys lists what the file may hold, in full and by
// exact case; the decoder by itself would take "Name" for "name". "table.*" admits
// any key of that table. Errors are of kind [problem.Usage], and name the file.
func ReadTOML(fsys fs.FS, name string, v any, keys ...string) error {
	data, err := text.ReadFS(fsys, name, maxTOMLSize)
	if err != nil {
		return problem.Usagef("%w", err)
	}
	meta, err := decodeTOML(name, data, v)
	if err != nil {
		return err
	}
	for _, key := range meta.Keys() {
		if !slices.Contains(keys, key.String()) && !slices.Contains(keys, key[0]+".*") {
			return problem.Usagef("%s: unknown key %s", name, text.Quote(key.String())).
				Hintf("the keys of this file are %s", strings.Join(keys, ", "))
		}
	}
	return nil
}

// FitsTOML reports whether a file is within the limits of [ReadTOML].
func FitsTOML(data []byte) bool {
	return len(data) <= maxTOMLSize && nestingOf(string(data)) <= maxNesting
}

func nestingOf(source string) int {
	return strings.Count(source, ".") + strings.Count(source, "{") + strings.Count(source, "[")
}

func decodeTOML(name string, data []byte, v any) (toml.MetaData, error) {
	source := string(data)
	if nestingOf(source) > maxNesting {
		return toml.MetaData{}, problem.Usagef("%s: more than %d dots and brackets; no settings need so many", name, maxNesting)
	}
	meta, err := toml.Decode(source, v)
	if err != nil {
		return meta, decodingError(name, err)
	}
	return meta, nil
}

// decodingError adds a hint to the mistakes that people make most.
func decodingError(name string, err error) error {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	fault := problem.Usagef("%s: %s", name, text.Visible(message))
	switch {
	case strings.Contains(message, "map[string]any; destination has type slice"):
		return fault.Hintf("a table that may repeat has double brackets, as in [[name]]")
	case strings.Contains(message, "destination has type integer"):
		return fault.Hintf("write a whole number, without quotes or a decimal point")
	case strings.Contains(message, "destination has type string"):
		return fault.Hintf("put the value in quotes")
	}
	return fault
}

// Day returns a date, written with or without quotes, as 2026-12-25.
func Day(v any) (day string, ok bool) {
	if t, isTime := v.(time.Time); isTime {
		return t.Format(time.DateOnly), true
	}
	day, _ = v.(string)
	_, err := time.Parse(time.DateOnly, day)
	return day, err == nil
}

// quote spells a string for a TOML file.
func quote(s string) string {
	data, _ := toml.Marshal(map[string]string{"k": s}) // A string always encodes.
	return strings.TrimSpace(strings.TrimPrefix(string(data), "k = "))
}
