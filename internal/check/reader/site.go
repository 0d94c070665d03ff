package reader

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/site/sitedata"
)

// ErrNoRegistry marks the error for an address that has no log.
var ErrNoRegistry = errors.New("that is neither a registry nor its site")

// loadSite reads some subjects from their own files if it can, and otherwise reads every receipt.
func (r *Registry) loadSite(ctx context.Context, slugs []string) (*Log, error) {
	read := r.cache.around(func(name string, limit int) ([]byte, error) { return r.files.Read(ctx, name, limit) })
	data, err := read(sitedata.PackIndexFile, sitedata.MaxPackIndexSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("%w: %w", ErrNoRegistry, err).
			Hintf("give the top folder of a clone, or the site's base URL")
	}
	if err != nil {
		return nil, classify(err)
	}
	index, err := sitedata.ParsePackIndex(data)
	if err != nil {
		return nil, classify(err)
	}
	source, err := index.Excerpt(read)
	if err != nil {
		return nil, classify(err)
	}

	var warnings []string
	if len(slugs) > 0 && len(index.Common) > 0 {
		log, warning, err := r.loadSubjects(source, read, slices.Compact(slices.Sorted(slices.Values(slugs))))
		if log != nil || err != nil {
			return log, err
		}
		if warning != "" {
			warnings = append(warnings, warning+"; the whole log was read in its place")
		}
	}

	l, faults, err := ledger.LoadExcerpt(source, r.root())
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 {
		return nil, problem.Invalidf("the site's log does not verify: %s", faults[0].Message).Hintf(auditHint)
	}
	log := Over(l)
	log.Warnings = warnings
	return log, nil
}

// loadSubjects returns no log and no error if the subjects' own files do not hold all that the log has of
// them. That is so for a subject that is no service, and for a file that a cache kept from an earlier
// deployment. The warning is empty in the first case.
func (r *Registry) loadSubjects(source *sitedata.Excerpt, read sitedata.ReadFunc, slugs []string) (log *Log, warning string, err error) {
	var files []*sitedata.Receipts
	hints := map[string]map[string][]string{}
	for _, slug := range slugs {
		file, err := sitedata.ReadReceipts(read, slug)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case ledger.Unread(err):
			return nil, "", err
		case err != nil:
			return nil, err.Error(), nil
		}
		files = append(files, file)
		hints[slug] = file.DeclaredVersions
	}

	l, faults, err := ledger.LoadExcerpt(source.Only(files), r.root(), slugs...)
	switch {
	case err != nil:
		return nil, "", err
	case len(faults) > 0 && len(files) < len(slugs):
		return nil, "", nil
	case len(faults) > 0:
		return nil, "a service's receipts.json does not agree with the log: " + faults[0].Message, nil
	}
	log = Over(l)
	log.hints = hints
	return log, "", nil
}

const auditHint = `if the site was just deployed, a cache may be out of date; otherwise "passport audit" lists every fault`

// classify marks evidence that is missing or damaged as invalid. A failure to read it proves nothing.
func classify(err error) error {
	if err == nil || ledger.Unread(err) {
		return err
	}
	return problem.Invalidf("%w", err).Hintf(auditHint)
}

// maxCacheSize bounds the bytes that an [objectCache] holds.
const maxCacheSize = 64 << 20

// An objectCache keeps the objects that were read, since states share most of theirs.
type objectCache struct {
	mu      sync.Mutex
	objects map[string][]byte // by path
	size    int
}

func (c *objectCache) around(read sitedata.ReadFunc) sitedata.ReadFunc {
	return func(name string, limit int) ([]byte, error) {
		data, found := c.get(name)
		if found {
			return data, nil
		}
		data, err := read(name, limit)
		// A damaged reply is not kept, so that a later call can get a good one.
		if err == nil && strings.HasPrefix(name, "objects/") && name == sitedata.ObjectPath(canon.Hash(data)) {
			c.put(name, data)
		}
		return data, err
	}
}

func (c *objectCache) get(name string) (data []byte, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	data, found = c.objects[name]
	return data, found
}

func (c *objectCache) put(name string, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.objects == nil || c.size+len(data) > maxCacheSize {
		c.objects = map[string][]byte{}
		c.size = 0
	}
	c.objects[name] = data
	c.size += len(data)
}
