// Package memo remembers, in the user's cache folder, which costly checks have passed.
//
// Each is remembered under the hash of all that it was made on. Every file is still read
// and hashed, so a memo cannot hide a change, and losing one costs only time. Whoever can
// write to it can vouch for anything, so audit and reproduce take none.
package memo

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"sync"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/version"
)

type key [16]byte

type passed struct {
	result string
	used   bool
}

// A Memo may be used from several goroutines. A nil one remembers nothing.
type Memo struct {
	file  string
	mu    sync.Mutex
	known map[key]passed
	grown bool
}

// Open reads the memo of the registry in a folder. It returns nil if the user has no cache folder.
func Open(registry string) *Memo {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	m := &Memo{file: filepath.Join(dir, "passport", canon.Hash([]byte(version.Number + " " + registry))[:32])}
	data, _ := os.ReadFile(m.file) // one that is absent or damaged is empty
	body := data[min(len(data), sha256.Size):]
	if sum := sha256.Sum256(body); !bytes.HasPrefix(data, sum[:]) {
		body = nil
	}
	const header = len(key{}) + 2
	m.known = make(map[key]passed, len(body)/header)
	for len(body) >= header {
		end := min(len(body), header+int(binary.BigEndian.Uint16(body[header-2:])))
		m.known[key(body)], body = passed{result: string(body[header:end])}, body[end:]
	}
	return m
}

// Do returns the result of a check, which it makes unless that has passed on these inputs
// before. The first input names the kind of check. A result has under 64 KiB.
func (m *Memo) Do(check func() (string, error), inputs ...[]byte) (string, error) {
	if m == nil {
		return check()
	}
	h := sha256.New()
	for _, input := range inputs {
		h.Write(binary.BigEndian.AppendUint32(nil, uint32(len(input))))
		h.Write(input)
	}
	k := key(h.Sum(nil))
	m.mu.Lock()
	p, known := m.known[k]
	m.mu.Unlock()
	if p.used {
		return p.result, nil
	} else if !known {
		var err error
		if p.result, err = check(); err != nil {
			return "", err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known[k], m.grown = passed{p.result, true}, m.grown || !known
	return p.result, nil
}

// Check is Do for a check that has no result.
func (m *Memo) Check(check func() error, inputs ...[]byte) error {
	_, err := m.Do(func() (string, error) { return "", check() }, inputs...)
	return err
}

// Save keeps what was used, if any of that is new. A write that fails or is torn only
// leaves a memo that Open takes for empty.
func (m *Memo) Save() {
	if m == nil || !m.grown {
		return
	}
	data := make([]byte, sha256.Size)
	for k, p := range m.known {
		if p.used {
			data = append(binary.BigEndian.AppendUint16(append(data, k[:]...), uint16(len(p.result))), p.result...)
		}
	}
	sum := sha256.Sum256(data[sha256.Size:])
	if copy(data, sum[:]); os.MkdirAll(filepath.Dir(m.file), 0o700) == nil {
		_ = os.WriteFile(m.file, data, 0o600)
	}
}
