package signer

import (
	"path/filepath"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/privatekey"
)

// A NewKey is a key that has just been saved.
type NewKey struct {
	File       string    `json:"key_file"`
	ID         string    `json:"kid"`
	Public     agent.Key `json:"public_key"`
	PublicFile string    `json:"public_key_file"`
}

// GenerateKey saves a new private key in a file, and its public key beside it. It refuses a file that
// exists, and one inside a registry, where it could be committed.
func GenerateKey(name, algorithm string) (*NewKey, error) {
	key, err := privatekey.GenerateAgentKey(algorithm)
	if err != nil {
		return nil, problem.Usagef("--alg: %w", err)
	}
	public, err := canon.Format(key.Key)
	if err != nil {
		return nil, err
	}

	file, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	location := privatekey.Location{File: file}
	registry, err := content.FindRoot(filepath.Dir(file))
	if err == nil {
		if err := location.CheckOutside(registry); err != nil {
			return nil, err
		}
	}

	if err := location.Save(key); err != nil {
		return nil, err
	}
	publicFile := file + ".pub"
	if err := disk.WriteFile(publicFile, public); err != nil {
		return nil, err
	}
	return &NewKey{File: file, ID: key.ID, Public: key.Key, PublicFile: publicFile}, nil
}
