package rekor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/sigstore/sigstore-go/pkg/root"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
)

const maxSigningConfigSize = 256 << 10

// Addresses returns a registry's settings with the addresses to use at some time. Those that the
// settings give themselves come first, and the signing config in fsys has the rest.
func Addresses(fsys fs.FS, settings content.Anchor, now time.Time) (content.Anchor, error) {
	if !settings.FromSigningConfig {
		return settings, nil
	}
	data, err := text.ReadFS(fsys, content.SigningConfigFile, maxSigningConfigSize)
	if err != nil {
		return content.Anchor{}, problem.Usagef("%w", err)
	}
	settings, err = SelectAddresses(data, settings, now)
	if err != nil {
		return content.Anchor{}, problem.Usagef("%s: %w", content.SigningConfigFile, err).
			Hintf(`"passport keys trust" pins the current one; if that has no such log, change anchor.log in %s`, content.ConfigFile)
	}
	return settings, nil
}

// SelectAddresses fills in settings with the log, of their version, and the timestamp authority that a
// Sigstore signing config names for some time.
func SelectAddresses(signingConfig []byte, settings content.Anchor, now time.Time) (content.Anchor, error) {
	config, err := root.NewSigningConfigFromJSON(signingConfig)
	if err != nil {
		return content.Anchor{}, errors.New("not a Sigstore signing config of version 0.2")
	}
	var version uint32 = 1
	if settings.Log == content.RekorV2 {
		version = 2
	}
	log, err := root.SelectService(config.RekorLogURLs(), []uint32{version}, now)
	if err != nil {
		return content.Anchor{}, fmt.Errorf("it names no %s log that is in service now", settings.Log)
	}
	// Rekor v1 can do without an authority. Check refuses the lack of one for Rekor v2.
	authority, _ := root.SelectService(config.TimestampAuthorityURLs(), []uint32{1}, now)

	settings.FromSigningConfig = false
	settings.URL = log.URL
	settings.TimestampURL = cmp.Or(settings.TimestampURL, authority.URL)
	if key, err := settings.Check(); err != nil {
		return content.Anchor{}, fmt.Errorf("it gives no usable anchor.%s: %w", key, err)
	}
	return settings, nil
}
