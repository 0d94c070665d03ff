package anchor

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/sigstore/sigstore-go/pkg/root"

	"github.com/passport/passport/internal/base/text"
)

// MaxRootSize bounds a trusted_root.json. Sigstore's is 7 KB.
const MaxRootSize = 1 << 20

// SigstoreRoot is the trusted_root.json of the public Sigstore service, from
// github.com/sigstore/root-signing at 60cf2ce8 (2026-08-21; Apache-2.0).
//
//go:embed sigstore_trusted_root.json
var SigstoreRoot []byte

// A Root is the keys of the logs and timestamp authorities that someone trusts.
type Root struct {
	Hash     [sha256.Size]byte // of the trusted_root.json that it was read from
	material *root.TrustedRoot
}

// Sigstore returns the built-in root of the public service.
var Sigstore = sync.OnceValue(func() *Root {
	r, err := ParseRoot(SigstoreRoot)
	if err != nil {
		panic(err)
	}
	return r
})

// ParseRoot reads a Sigstore trusted_root.json.
func ParseRoot(data []byte) (*Root, error) {
	material, err := root.NewTrustedRootFromJSON(data)
	if err != nil {
		return nil, fmt.Errorf("not a Sigstore trusted root: %s", text.Visible(err.Error()))
	}
	if len(material.RekorLogs()) == 0 {
		return nil, errors.New("the trusted root lists no transparency log")
	}
	return &Root{Hash: sha256.Sum256(data), material: material}, nil
}

// Logs returns the trusted logs by their id in hex.
func (r *Root) Logs() map[string]*root.TransparencyLog {
	return r.material.RekorLogs()
}

// Lists reports whether an entry's URL is in one of the trusted logs.
func (r *Root) Lists(entryURL string) bool {
	for _, log := range r.Logs() {
		if strings.HasPrefix(entryURL, strings.TrimSuffix(log.BaseURL, "/")+"/") {
			return true
		}
	}
	return false
}
