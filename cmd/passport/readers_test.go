package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/verify"
)

// A pinnedReader saved a registry's keys, and an engine's files while it was CURRENT.
type pinnedReader struct {
	registry, saved *testreg.Registry
}

func newPinnedReader(t *testing.T) pinnedReader {
	t.Parallel()
	r := testreg.New(t, false)
	r.Examine("alpha", "1.0.0", "")
	r.Publish()
	return pinnedReader{registry: r, saved: r.Copy(t)}
}

// expect runs verify, and wants an exit status and the start of its output.
func (p pinnedReader) expect(status int, start string, args ...string) {
	t := p.registry.T
	t.Helper()
	pinned := []string{"verify", "--jwks", p.saved.Path("site/jwks.json"), "--issuer", testreg.Issuer}
	cmd := command(t, slices.Concat(pinned, args)...)
	out, _ := cmd.Output() // the status is checked below
	if cmd.ProcessState.ExitCode() != status || !strings.HasPrefix(string(out), start) {
		t.Errorf("%q: want status %d and %q; got %d and\n%s", args, status, start, cmd.ProcessState.ExitCode(), out)
	}
}

// newest returns the time of the engine's newest receipt.
func (p pinnedReader) newest() time.Time {
	history := p.registry.Ledger().History("alpha")
	return history[len(history)-1].Time()
}

// ask returns what REST, and MCP over the site with the pinned keys, say of a file.
func (p pinnedReader) ask(t *testing.T, file []byte) []verify.TrustResult {
	request := map[string]any{"bundle": string(file)}
	body, err := json.Marshal(request)
	check(t, err)
	url, _ := startServe(t, p.registry.Copy(t).Dir)
	overREST, err := post(url, body)
	check(t, err)
	server := command(t, "mcp", p.registry.Path("site"), "--jwks", p.saved.Path("site/jwks.json"), "--issuer", testreg.Issuer)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	check(t, err)
	defer session.Close()
	overMCP, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "verify_trust_passport", Arguments: request})
	check(t, err)
	results := make([]verify.TrustResult, 2)
	check(t, json.Unmarshal(overREST, &results[0]))
	check(t, json.Unmarshal([]byte(overMCP.Content[0].(*mcp.TextContent).Text), &results[1]))
	for _, result := range results {
		if !result.Valid {
			t.Fatalf("got %+v", result)
		}
	}
	return results
}

func TestAResultLeadsWithTheLifecycle(t *testing.T) {
	p := newPinnedReader(t)
	r := p.registry
	const credential = "site/e/alpha/passport.vc.jwt"
	leads := func(words string, files ...string) {
		t.Helper()
		r.Publish()
		start := words + p.newest().Format(time.RFC3339) + ": alpha"
		for _, file := range files {
			p.expect(0, start+".", r.Path("site/e/alpha/"+file))
		}
		for _, saved := range []string{credential, "site/e/alpha/passport.json"} {
			p.expect(0, start+", by the site's later receipts.", p.saved.Path(saved), "--log", r.Path("site"))
		}
	}
	next := &example.Engine{Slug: "alpha", Name: "An engine", Version: "2.0.0", Markets: "US"}
	r.Write(content.ManifestFile("alpha"), []byte(next.Manifest(false)))
	r.Run("alpha")
	leads("STALE as of ", "passport.json", "bundle.json", "passport.vc.jwt")

	r.Revoke("alpha")
	leads("REVOKED on ", "passport.json", "bundle.json", "passport.vc.jwt")
	for _, got := range p.ask(t, r.Read(credential)) {
		if got.Warnings[0].Code != verify.CodeSubjectRevoked || !got.Claims.LifecycleAt.Equal(p.newest()) ||
			got.Claims.Superseded != nil {
			t.Errorf("got %+v with %+v", got, got.Claims)
		}
	}
	for _, got := range p.ask(t, p.saved.Read(credential)) {
		if got.Warnings[0].Code != verify.CodeSuperseded || got.Claims.Superseded.Lifecycle != "REVOKED" {
			t.Errorf("got %+v with %+v", got, got.Claims)
		}
	}

	r.Withdraw("alpha")
	leads("WITHDRAWN on ", "passport.json")
}

func TestASiteServesOneOlderFile(t *testing.T) {
	p := newPinnedReader(t)
	p.registry.Revoke("alpha")
	p.registry.Publish()
	at := p.newest().Format(time.RFC3339)
	for file, tool := range map[string]string{"passport.json": "get_passport", "bundle.json": "get_network_value"} {
		name := "site/e/alpha/" + file
		mixed := p.registry.Copy(t)
		p.expect(0, "REVOKED on "+at+": alpha.", mixed.Path(name), "--log", mixed.Path("site"))
		mixed.Write(name, p.saved.Read(name))
		p.expect(0, "REVOKED on "+at+": alpha, by", mixed.Path(name), "--log", mixed.Path("site"))

		server := &mcp.CommandTransport{Command: command(t, "mcp", mixed.Path("site"))}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), server, nil)
		check(t, err)
		call := &mcp.CallToolParams{Name: tool, Arguments: map[string]any{"agentPublicId": "alpha"}}
		result, err := session.CallTool(t.Context(), call)
		check(t, err)
		check(t, session.Close())
		got := result.Content[0].(*mcp.TextContent).Text
		if !result.IsError || !strings.Contains(got, "REVOKED as of "+at) {
			t.Errorf("%s says %.300s", tool, got)
		}
	}
}

func TestAPinnedReaderFollowsARotation(t *testing.T) {
	p := newPinnedReader(t)
	r := p.registry
	r.Rotate()
	r.Publish()
	const credential = "site/e/alpha/passport.vc.jwt"
	p.expect(0, "CURRENT as of ", r.Path("site/e/alpha/bundle.json"))
	p.expect(3, "signature", r.Path(credential))
	p.expect(3, "signature", r.Path(credential), "--log", p.saved.Path("site"))
	p.expect(0, "CURRENT as of ", r.Path(credential), "--log", r.Path("site"))
	p.expect(0, "CURRENT as of ", p.saved.Path(credential), "--log", r.Path("site"))
	url, _ := startServe(t, r.Copy(t).Dir)
	p.expect(0, "CURRENT as of ", url+"e/alpha/passport.vc.jwt", "--allow-private")
	p.ask(t, r.Read(credential))

	// The site says that the pinned key was stolen, so what that key signed does not pass.
	r.RevokeKey(p.saved.Key().ID)
	r.Publish()
	p.expect(3, "signature", p.saved.Path(credential), "--log", r.Path("site"))

	impostor := testreg.New(t, false)
	impostor.Examine("alpha", "1.0.0", "")
	impostor.Publish()
	p.expect(1, "signature", impostor.Path(credential), "--log", impostor.Path("site"))
}
