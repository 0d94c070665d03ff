package content

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// A Selection is some entries of the official MCP Registry, or of another registry that has its API.
type Selection struct {
	// URL is the base of the API.
	URL string `toml:"url"`
	// Search is a part of each entry's name, in any case.
	Search string `toml:"search,omitempty"`
	// Limit is how many entries may have subjects at a time, or 0 for [DefaultEntries].
	Limit int `toml:"limit,omitzero"`
	// AllowPrivate admits the origin of URL. It admits none that an entry names.
	AllowPrivate bool `toml:"allow_private,omitempty"`
}

// DefaultEntries keeps strangers from growing a registry without bound, by publishing names that match.
const DefaultEntries = 1000

const (
	maxEntries    = 100_000
	maxSelections = 100
)

// MaxEntries returns the limit that is in force.
func (s Selection) MaxEntries() int {
	return cmp.Or(s.Limit, DefaultEntries)
}

var (
	partOfName = regexp.MustCompile(`^[A-Za-z0-9._/-]{0,200}$`)
	listPath   = regexp.MustCompile(`/v0(\.1)?(/servers)?$`)
)

// Normalize cuts the URL of a list down to its base. It returns the first faulty key and its fault.
func (s *Selection) Normalize() (key string, err error) {
	base, err := CleanURL(s.URL)
	if err != nil {
		return "url", errors.New("want a URL such as https://registry.modelcontextprotocol.io, with no user, query or fragment")
	}
	s.URL = listPath.ReplaceAllString(base, "")
	if !partOfName.MatchString(s.Search) {
		return "search", errors.New("want a part of a name, which has only ASCII letters, digits and . _ / -")
	}
	if s.Limit < 0 || s.Limit > maxEntries {
		return "limit", fmt.Errorf("want a number from 1 to %d", maxEntries)
	}
	return "", nil
}

func normalizeSelections(selections []Selection) (key string, err error) {
	if len(selections) > maxSelections {
		return "import", fmt.Errorf("want at most %d selections", maxSelections)
	}
	for i := range selections {
		if key, err := selections[i].Normalize(); err != nil {
			return "import." + key, err
		}
	}
	return "", nil
}

// WithSelection returns the text of content/registry.toml with one more selection, unless it has that already.
func WithSelection(fsys fs.FS, added Selection) ([]byte, error) {
	config, err := ReadConfig(fsys)
	if err != nil {
		return nil, err
	}
	file, err := text.ReadFS(fsys, ConfigFile, maxTOMLSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	for _, kept := range config.Selections {
		if kept.URL != added.URL || !strings.EqualFold(kept.Search, added.Search) {
			continue
		}
		if kept.MaxEntries() != added.MaxEntries() || kept.AllowPrivate != added.AllowPrivate {
			return nil, problem.Usagef("%s has that selection already, with other settings", ConfigFile).Hintf("edit it there")
		}
		return file, nil
	}

	table, err := toml.Marshal(added)
	if err != nil {
		return nil, err
	}
	file = fmt.Appendf(bytes.TrimRight(file, "\n"), "\n\n[[import]]\n%s", table)

	// A file that lists its selections in one inline array cannot take a further table.
	var extended Config
	_, err = decodeTOML(ConfigFile, file, &extended)
	if err != nil || len(extended.Selections) > maxSelections || !FitsTOML(file) {
		return nil, problem.Usagef("%s cannot take a further [[import]] table", ConfigFile).Hintf("edit its selections by hand")
	}
	return file, nil
}
