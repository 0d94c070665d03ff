package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/vectors"
	"github.com/passport/passport/verify"
)

func TestVectorsThroughEveryInterface(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	for _, format := range []string{vectors.Format1, vectors.Format2} {
		t.Run(format, func(t *testing.T) { testEveryInterface(t, vectors.Load(t, format)) })
	}
}

func testEveryInterface(t *testing.T, set *vectors.Set) {
	dir := set.Registry(t)
	url, _ := startServe(t, dir)
	built := filepath.Join(dir, "site")
	jwks := filepath.Join(dir, "keys/jwks.json")
	root := filepath.Join(dir, "keys/trusted_root.json")

	site, err := verify.NewClient(url, nil)
	check(t, err)
	opts := verify.Options{Issuer: set.Issuer, Subject: set.Subject, ReadTile: site.ReadTile(t.Context())}
	opts.Keys, err = site.Keys(t.Context())
	check(t, err)
	opts.TrustedRoot, err = verify.ParseTrustedRoot(set.Read(t, "registry/keys/trusted_root.json"))
	check(t, err)

	siteArgs := []string{"mcp", url, "--allow-private", "--jwks", jwks, "--issuer", set.Issuer, "--trusted-root", root}
	sessions := map[string]*mcp.ClientSession{}
	for name, transport := range map[string]mcp.Transport{
		"MCP over a clone": &mcp.CommandTransport{Command: command(t, "-C", dir, "mcp")},
		"MCP over a site":  &mcp.CommandTransport{Command: command(t, siteArgs...)},
		"MCP under serve":  &mcp.StreamableClientTransport{Endpoint: url + "mcp"},
	} {
		sessions[name], err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		check(t, err)
		defer sessions[name].Close()
	}

	for _, v := range set.Vectors {
		t.Run(v.File, func(t *testing.T) {
			data := set.Read(t, v.File)
			want, err := verify.TrustPassport(data, opts)
			check(t, err)
			if !v.Agrees(want) {
				t.Fatalf("want %s %s; got %+v", v.Verdict, v.Code, want)
			}
			request := map[string]any{"bundle": json.RawMessage(data), "expectedAgentPublicId": set.Subject}
			if strings.HasSuffix(v.File, ".jwt") {
				request["bundle"] = string(data)
			}
			body, err := json.Marshal(request)
			check(t, err)

			answers := map[string][]byte{}
			answers["REST"], err = post(url, body)
			check(t, err)
			for name, session := range sessions {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "verify_trust_passport", Arguments: request})
				check(t, err)
				answers[name] = []byte(result.Content[0].(*mcp.TextContent).Text)
			}
			cli := command(t, "verify", filepath.Join(set.Dir, v.File), "--json",
				"--jwks", jwks, "--issuer", set.Issuer, "--subject", set.Subject, "--trusted-root", root, "--log", built)
			out, _ := cli.Output()
			status := cli.ProcessState.ExitCode()
			wantStatus := map[verify.Verdict]int{verify.Invalid: 1, verify.Unknown: 3}[v.Verdict]
			if verify.KindOf(data) == verify.KindProof { // which the command recognises, and still does not pass
				wantStatus = 3
			} else {
				answers["command"] = out
			}
			if status != wantStatus {
				t.Errorf("the command exits %d, want %d", status, wantStatus)
			}
			for name, answer := range answers {
				var got verify.TrustResult
				check(t, json.Unmarshal(answer, &got))
				if normal(t, &got) != normal(t, want) {
					t.Errorf("%s says %s\nwant %+v", name, answer, want)
				}
			}
		})
	}
}

// normal hides the difference between an empty list and none.
func normal(t *testing.T, r *verify.TrustResult) string {
	data, err := canon.Marshal(r)
	check(t, err)
	return string(data)
}
