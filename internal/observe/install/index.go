package install

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/release"
)

// maxListingSize is several times the largest listing on npm's own index.
const maxListingSize = 256 << 20

// An indexClient reads the index in which a tool is configured to look. The user chose that, so it may
// be at a private address.
type indexClient struct {
	client *http.Client
	url    string // with no credential, and no slash at its end
	// authorization is the value of that header, or "".
	authorization string
}

// newIndexClient moves any user and password out of the address.
func newIndexClient(client *http.Client, address string) (*indexClient, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil, problem.Usagef("the configured index is not an HTTP or HTTPS URL")
	}
	ix := &indexClient{client: client}
	if u.User != nil {
		password, _ := u.User.Password()
		ix.authorization = basicAuth(u.User.Username(), password)
		u.User = nil
	}
	ix.url = strings.TrimSuffix(u.String(), "/")
	return ix, nil
}

func basicAuth(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// newClient returns a client that goes through the user's proxy, and trusts their further certificates.
// The arguments, which may be empty, replace what the environment says.
func newClient(environment env.Env, proxy, noProxy, certificateFile string) *http.Client {
	proxies := httpproxy.Config{
		HTTPProxy:  cmp.Or(proxy, environment.Get("HTTP_PROXY"), environment.Get("http_proxy")),
		HTTPSProxy: cmp.Or(proxy, environment.Get("HTTPS_PROXY"), environment.Get("https_proxy")),
		NoProxy:    cmp.Or(noProxy, environment.Get("NO_PROXY"), environment.Get("no_proxy")),
	}
	proxyFor := proxies.ProxyFunc()
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = func(req *http.Request) (*url.URL, error) { return proxyFor(req.URL) }
	transport.MaxIdleConnsPerHost = 16

	if certificates, err := os.ReadFile(certificateFile); err == nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM(certificates)
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return safehttp.Retrying(&http.Client{Transport: transport})
}

var errRefused = errors.New("the index wants a credential, or refuses the one that is configured")

// get reads a JSON document. It asks without the credential first, and reports whether that was needed.
func (ix *indexClient) get(ctx context.Context, path, accept string, document any) (restricted bool, err error) {
	data, err := ix.fetch(ctx, path, accept, "")
	restricted = ix.authorization != "" && (errors.Is(err, errRefused) || errors.Is(err, fs.ErrNotExist))
	if restricted {
		data, err = ix.fetch(ctx, path, accept, ix.authorization)
	}
	if err != nil {
		return false, err
	}
	if json.Unmarshal(data, document) != nil {
		return false, errors.New("the index did not answer in JSON, and a listing in HTML has no times of publication")
	}
	return restricted, nil
}

// fetch returns no error that names the index.
func (ix *indexClient) fetch(ctx context.Context, path, accept, authorization string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, safehttp.DownloadTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, ix.url+"/"+path, nil)
	if err != nil {
		return nil, safehttp.Redact(err)
	}
	req.Header.Set("Accept", accept)
	if authorization != "" {
		req.Header.Set("Authorization", authorization)
	}
	resp, err := ix.client.Do(req)
	if err != nil {
		return nil, safehttp.Redact(err)
	}
	defer resp.Body.Close()

	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound:
		return nil, fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, errRefused
	default:
		return nil, fmt.Errorf("the index answered with HTTP %d", resp.StatusCode)
	}
	data, err := text.ReadAll(resp.Body, maxListingSize)
	if err != nil && !errors.Is(err, text.ErrTooLarge) {
		return nil, safehttp.Redact(err)
	}
	return data, err
}

// digestOfHex returns a digest as a lock has it, or "" if the word is none.
func digestOfHex(algorithm, word string) string {
	sum, err := hex.DecodeString(word)
	digest := algorithm + "-" + base64.StdEncoding.EncodeToString(sum)
	if err != nil || !release.IsDigest(digest) {
		return ""
	}
	return digest
}
