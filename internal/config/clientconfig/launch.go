package clientconfig

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/config/target"
)

// A Launch is what a config says to start or contact, for a lockfile to pin. Its variables are as
// the config writes them, and each value that is not plainly public is [target.Redacted].
type Launch struct {
	Command []string          `json:"command,omitempty"`
	URL     string            `json:"url,omitempty"`
	Type    string            `json:"type,omitempty"`
	Dir     string            `json:"dir,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	EnvFile string            `json:"env_file,omitempty"`
	// Settings has all else that may decide what runs or what is listed, by its path in the entry.
	Settings map[string]string `json:"settings,omitempty"`
	// Digests covers the withheld values that may decide what runs, by the name of their member.
	Digests map[string]string `json:"digests,omitempty"`
}

// Differences returns the members in which two launches differ, by their names in JSON.
func (l Launch) Differences(other Launch) []string {
	members := []struct {
		name    string
		isEqual bool
	}{
		{name: "command", isEqual: slices.Equal(l.Command, other.Command)},
		{name: "url", isEqual: l.URL == other.URL},
		{name: "type", isEqual: l.Type == other.Type},
		{name: "dir", isEqual: l.Dir == other.Dir},
		{name: "headers", isEqual: maps.Equal(l.Headers, other.Headers)},
		{name: "env", isEqual: maps.Equal(l.Env, other.Env)},
		{name: "env_file", isEqual: l.EnvFile == other.EnvFile},
		{name: "settings", isEqual: maps.Equal(l.Settings, other.Settings)},
	}
	var names []string
	for _, member := range members {
		if !member.isEqual || l.Digests[member.name] != other.Digests[member.name] {
			names = append(names, member.name)
		}
	}
	return names
}

// launch returns what is pinned of an entry.
func (c *config) launch(e *entry) (Launch, error) {
	r := c.newRedactor(e)
	l := Launch{
		Command:  r.command("command", e.command),
		URL:      r.redact("url", target.Source{URL: e.url}).URL,
		Type:     r.value("type", "type", e.transport),
		Dir:      r.redact("dir", target.Source{Dir: e.dir}).Dir,
		Headers:  r.headers(e.headers),
		Env:      r.env(e.env, e.command),
		EnvFile:  r.redact("env_file", target.Source{Dir: e.envFile}).Dir,
		Settings: r.settings(e),
	}
	c.digests += len(r.decisive)
	if c.digests > maxDigests {
		return Launch{}, fmt.Errorf("more than %d commands, URLs and settings have values that are not plainly public; "+
			"write ${NAME} in their place", maxDigests)
	}
	var err error
	l.Digests, err = digests(e.name, r.decisive)
	return l, err
}

const (
	// digestRounds makes each guess at a withheld value as costly as one at a well-kept password.
	digestRounds = 600_000
	digestSize   = 16
	// maxDigests bounds the time that reading one file takes.
	maxDigests = 100
)

// digests returns one digest for all the values of each member, so that they cannot be guessed one
// by one. The salt is not random, because every machine must arrive at the same lockfile.
func digests(server string, values map[string][]string) (map[string]string, error) {
	if len(values) == 0 {
		return nil, nil
	}
	all := map[string]string{}
	for member, withheld := range values {
		joined, err := json.Marshal(withheld)
		if err != nil {
			return nil, err
		}
		salt := "passport launch 1\x00" + member + "\x00" + server
		key, err := pbkdf2.Key(sha256.New, string(joined), []byte(salt), digestRounds, digestSize)
		if err != nil {
			return nil, err
		}
		all[member] = hex.EncodeToString(key)
	}
	return all, nil
}
