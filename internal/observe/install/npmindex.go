package install

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/release"
)

// An npmConfig is what npm's settings say about its indexes.
type npmConfig struct {
	settings map[string]any
	// credentials are by their keys in an .npmrc, such as //HOST/:_authToken. npm prints none of them.
	credentials map[string]string
	client      *http.Client
}

func (c *npmConfig) get(key string) string {
	return strings.Join(wordsOf(c.settings[key]), ",")
}

func (n *npm) config(ctx context.Context) (*npmConfig, error) {
	return n.configs.get(struct{}{}, func() (*npmConfig, error) { return n.readConfig(ctx) })
}

func (n *npm) readConfig(ctx context.Context) (*npmConfig, error) {
	dir, err := n.cache.workFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	// With a manifest here, npm looks for no project in the folders above.
	if err := writeJSON(dir+"/package.json", npmEntry{}); err != nil {
		return nil, err
	}
	output, err := n.run(ctx, dir, "npm", "config", "list", "--json", "--no-update-notifier", "--logs-max=0")
	if err != nil {
		return nil, err
	}
	c := &npmConfig{credentials: map[string]string{}}
	if json.Unmarshal(output, &c.settings) != nil {
		return nil, errors.New(`"npm config list --json" did not print JSON`)
	}

	n.readCredentials(c.get("globalconfig"), c.credentials)
	n.readCredentials(c.get("userconfig"), c.credentials)
	certificates := cmp.Or(c.get("cafile"), n.env.Get("NODE_EXTRA_CA_CERTS"))
	c.client = newClient(n.env, cmp.Or(c.get("https-proxy"), c.get("proxy")), c.get("noproxy"), certificates)
	return c, nil
}

var npmrcVariable = regexp.MustCompile(`\$\{(\w+)\??\}`)

func (n *npm) readCredentials(npmrc string, credentials map[string]string) {
	data, _ := readFile(npmrc) // npm names these files whether they exist or not.
	for line := range strings.Lines(string(data)) {
		line = npmrcVariable.ReplaceAllStringFunc(line, func(reference string) string {
			return n.env.Get(npmrcVariable.FindStringSubmatch(reference)[1])
		})
		key, value, _ := strings.Cut(line, "=")
		credentials[strings.TrimSpace(key)] = strings.Trim(strings.TrimSpace(value), `"'`)
	}
}

// authorization returns the header for an index. As npm does, it takes the longest prefix that has one.
func (c *npmConfig) authorization(address string) string {
	_, prefix, _ := strings.Cut(address, ":")
	for ; len(prefix) > len("//"); prefix = prefix[:strings.LastIndex(prefix, "/")] {
		get := func(key string) string { return cmp.Or(c.credentials[prefix+"/:"+key], c.credentials[prefix+":"+key]) }
		password, _ := base64.StdEncoding.DecodeString(get("_password")) // The index refuses one that is garbled.
		switch {
		case get("_authToken") != "":
			return "Bearer " + get("_authToken")
		case get("_auth") != "":
			return "Basic " + get("_auth")
		case len(password) > 0:
			return basicAuth(get("username"), string(password))
		}
	}
	return ""
}

// indexOf returns a package's index, and whether that is its scope's own.
func (c *npmConfig) indexOf(name release.Name) (address string, isOwn bool) {
	usual := strings.TrimSuffix(c.get("registry"), "/")
	address = strings.TrimSuffix(cmp.Or(c.get(name.Scope()+":registry"), usual), "/")
	return address, address != usual
}

// HasOwnIndex reports whether npm is configured to take a package's scope from an index of its own. It
// contacts nothing. [Listing.Restricted] also knows of the other ways in which a package may be private.
func (in *Installer) HasOwnIndex(ctx context.Context, name release.Name) (bool, error) {
	if name.Scope() == "" {
		return false, nil
	}
	config, err := in.managers[release.NPM].(*npm).config(ctx)
	if err != nil {
		return false, err
	}
	_, isOwn := config.indexOf(name)
	return isOwn, nil
}

// A packument is npm's listing of a package. Old ones have values of odd types.
type packument struct {
	Tags     map[string]any `json:"dist-tags"`
	Time     map[string]any `json:"time"`
	Versions map[string]struct {
		Deprecated any `json:"deprecated"`
		Dist       struct {
			Integrity string `json:"integrity"`
			SHA1      string `json:"shasum"`
		} `json:"dist"`
	} `json:"versions"`
}

func (n *npm) list(ctx context.Context, name release.Name, brief bool) (*Listing, error) {
	config, err := n.config(ctx)
	if err != nil {
		return nil, err
	}
	address, isOwn := config.indexOf(name)
	ix, err := newIndexClient(config.client, address)
	if err != nil {
		return nil, err
	}
	ix.authorization = cmp.Or(config.authorization(ix.url), ix.authorization)

	accept := "application/json"
	if brief {
		accept = "application/vnd.npm.install-v1+json, application/json;q=0.8"
	}
	var document packument
	restricted, err := ix.get(ctx, strings.Replace(name.Package, "/", "%2f", 1), accept, &document)
	if err != nil {
		return nil, err
	}
	// A reply that is no listing must not be taken to say that every release was pulled.
	if document.Versions == nil && document.Time["unpublished"] == nil {
		return nil, errors.New("the index's reply has no versions")
	}

	listing := &Listing{Tags: map[string]string{}, Restricted: restricted || isOwn}
	for tag, version := range document.Tags {
		listing.Tags[tag], _ = version.(string)
	}
	for version, listed := range document.Versions {
		published, _ := document.Time[version].(string)
		digests := strongestDigest(listed.Dist.Integrity)
		// Some mirrors give only this one.
		sha1 := digestOfHex("sha1", listed.Dist.SHA1)
		if sha1 != "" && !slices.Contains(digests, sha1) {
			digests = append(digests, sha1)
		}
		listing.Releases = append(listing.Releases, Release{
			Name:       name.At(version),
			Published:  parsePublished(published),
			Digests:    digests,
			Deprecated: isSet(listed.Deprecated),
		})
	}
	return listing, nil
}

// isSet reads a member that is either a truth value or a reason.
func isSet(value any) bool {
	reason, _ := value.(string)
	return reason != "" || value == true
}
