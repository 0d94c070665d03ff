package install

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/release"
)

// readIndexes asks uv for its indexes. They are in the order in which it tries them, so its default is last.
func (u *uv) readIndexes(ctx context.Context) ([]*indexClient, error) {
	dir, err := u.cache.workFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "nothing.in"), nil, 0o644); err != nil {
		return nil, err
	}
	output, err := u.command(ctx, dir, "pip", "compile", "nothing.in", "--emit-index-url", "--no-header", "--offline")
	if err != nil {
		return nil, err
	}

	client := newClient(u.env, "", "", u.env.Get("SSL_CERT_FILE"))
	var further, usual []*indexClient
	for line := range strings.Lines(string(output)) {
		flag, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		if flag != "--index-url" && flag != "--extra-index-url" {
			continue
		}
		ix, err := newIndexClient(client, address)
		if err != nil {
			return nil, err
		}
		if flag == "--index-url" {
			usual = append(usual, ix)
		} else {
			further = append(further, ix)
		}
	}
	if len(usual) == 0 {
		return nil, errors.New("uv is configured with no index")
	}
	return append(further, usual...), nil
}

// A simplePage is a listing in the form of PEP 691, with the times of PEP 700.
type simplePage struct {
	Files []struct {
		Name     string            `json:"filename"`
		Hashes   map[string]string `json:"hashes"`
		Uploaded string            `json:"upload-time"`
		Yanked   any               `json:"yanked"`
	} `json:"files"`
}

func (u *uv) list(ctx context.Context, name release.Name, _ bool) (*Listing, error) {
	indexes, err := u.indexes.get(struct{}{}, func() ([]*indexClient, error) { return u.readIndexes(ctx) })
	if err != nil {
		return nil, err
	}
	for i, ix := range indexes {
		var page simplePage
		restricted, err := ix.get(ctx, name.Package+"/", "application/vnd.pypi.simple.v1+json", &page)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if page.Files == nil {
			return nil, errors.New("the index's reply has no files")
		}
		return &Listing{Releases: page.releases(name), Restricted: restricted || i < len(indexes)-1}, nil
	}
	return nil, fs.ErrNotExist
}

// releases groups files by version. A release is published with its first file, and yanked with its last.
func (p *simplePage) releases(name release.Name) []Release {
	byVersion := map[string]*Release{}
	for _, file := range p.Files {
		version := versionOfFile(file.Name)
		r := cmp.Or(byVersion[version], &Release{Name: name.At(version), Yanked: true})
		byVersion[version] = r

		r.Yanked = r.Yanked && isSet(file.Yanked)
		uploaded := parsePublished(file.Uploaded)
		if r.Published.IsZero() || !uploaded.IsZero() && uploaded.Before(r.Published) {
			r.Published = uploaded
		}
		digest := digestOfHex("sha256", file.Hashes["sha256"])
		if digest != "" && strings.HasSuffix(file.Name, ".whl") {
			r.Digests = append(r.Digests, digest)
		}
	}

	var releases []Release
	for _, version := range slices.Sorted(maps.Keys(byVersion)) {
		releases = append(releases, *byVersion[version])
	}
	return releases
}

// versionOfFile reads NAME-VERSION-TAGS.whl or NAME-VERSION.tar.gz. Only in the latter may NAME have a dash.
func versionOfFile(file string) string {
	if strings.HasSuffix(file, ".whl") {
		_, rest, _ := strings.Cut(file, "-")
		version, _, _ := strings.Cut(rest, "-")
		return version
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".tar.gz"), ".zip")
	if stem == file {
		return ""
	}
	return stem[strings.LastIndex(stem, "-")+1:]
}
