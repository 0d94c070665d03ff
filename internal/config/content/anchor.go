package content

import (
	"errors"
	"fmt"
	"slices"
)

// The values of [Anchor.Log].
const (
	NoLog   = "none"
	RekorV1 = "rekor-v1"
	RekorV2 = "rekor-v2"
)

// SigningConfigFile is the Sigstore signing config that a registry has pinned, if any.
const SigningConfigFile = "keys/signing_config.json"

// Anchor says where receipts are anchored.
type Anchor struct {
	Log string `toml:"log"`
	URL string `toml:"url"`
	// ReadURL is where Rekor v2 serves its checkpoint and tiles, if not at URL/api/v2.
	ReadURL      string `toml:"read_url"`
	TimestampURL string `toml:"timestamp_url"`

	// FromSigningConfig is set if there is no URL, and [SigningConfigFile] has the addresses.
	FromSigningConfig bool `toml:"-"`
}

// Enabled reports whether there is a log to anchor in.
func (a Anchor) Enabled() bool { return a.Log != NoLog }

// Check returns the first faulty key and its fault.
func (a Anchor) Check() (key string, err error) {
	switch {
	case a.Log == NoLog:
		return "", nil
	case a.Log != RekorV1 && a.Log != RekorV2:
		return "log", fmt.Errorf("want %q, %q or %q", RekorV1, RekorV2, NoLog)
	case a.FromSigningConfig:
		// The addresses that are missing here are checked when they are chosen.
	case a.URL == "":
		return "url", fmt.Errorf("give the log's URL, since there is no %s to take it from", SigningConfigFile)
	case a.Log == RekorV2 && a.TimestampURL == "":
		return "timestamp_url", errors.New("give a timestamp authority's URL, because Rekor v2 signs no time")
	}
	for _, address := range a.addresses() {
		if _, err := CleanURL(address.url); err != nil {
			return address.key, err
		}
	}
	return "", nil
}

// An anchorAddress is one URL under [anchor], with its key in the file.
type anchorAddress struct {
	key string
	url string
}

// addresses returns the URLs that are set.
func (a Anchor) addresses() []anchorAddress {
	all := []anchorAddress{
		{key: "url", url: a.URL},
		{key: "read_url", url: a.ReadURL},
		{key: "timestamp_url", url: a.TimestampURL},
	}
	return slices.DeleteFunc(all, func(address anchorAddress) bool { return address.url == "" })
}
