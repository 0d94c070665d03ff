package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/vectors"
	"github.com/passport/passport/verify"
)

func check(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// command runs this program, with no key within its reach.
func command(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "passport", args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	return cmd
}

// startServe returns the URL and the process of "passport serve" in a registry.
func startServe(t testing.TB, dir string) (string, *os.Process) {
	cmd := command(t, "-C", dir, "serve", "--addr", "127.0.0.1:0")
	return listening(t, cmd), cmd.Process
}

// listening starts a server, and returns its URL.
func listening(t testing.TB, cmd *exec.Cmd) string {
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	line, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return regexp.MustCompile(`http://\S+`).FindString(line)
}

func post(url string, body []byte) ([]byte, error) {
	resp, err := http.Post(url+"api/public/crypto/verify", "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

func TestVectorsThroughFourDoors(t *testing.T) {
	set := vectors.Load(t)
	dir := set.Registry(t)
	url, _ := startServe(t, dir)
	built, jwks, root := filepath.Join(dir, "site"), filepath.Join(dir, "keys/jwks.json"), filepath.Join(dir, "keys/trusted_root.json")

	site, err := verify.NewClient(url, nil)
	check(t, err)
	opts := verify.Options{Issuer: set.Issuer, Subject: set.Subject, ReadTile: site.ReadTile(t.Context())}
	opts.Keys, err = site.Keys(t.Context())
	check(t, err)
	opts.TrustedRoot, err = verify.ParseTrustedRoot(set.Read(t, "registry/keys/trusted_root.json"))
	check(t, err)

	sessions := map[string]*mcp.ClientSession{}
	for name, transport := range map[string]mcp.Transport{
		"MCP over a clone": &mcp.CommandTransport{Command: command(t, "-C", dir, "mcp")},
		"MCP over a site":  &mcp.CommandTransport{Command: command(t, "mcp", url, "--allow-private", "--jwks", jwks, "--issuer", set.Issuer, "--trusted-root", root)},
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
			if check(t, err); !v.Agrees(want) {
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
			cli := command(t, "verify", filepath.Join(set.Dir, v.File), "--json", "--jwks", jwks, "--issuer", set.Issuer, "--subject", set.Subject, "--trusted-root", root, "--log", built)
			out, _ := cli.Output()
			status, wantStatus := cli.ProcessState.ExitCode(), map[verify.Verdict]int{verify.Invalid: 1, verify.Unknown: 3}[v.Verdict]
			if verify.KindOf(data) == verify.KindProof { // which the command recognises, and still does not pass
				wantStatus = 3
			} else {
				answers["command"] = out
			}
			if status != wantStatus {
				t.Errorf("the command exits %d, want %d", status, wantStatus)
			}
			for door, answer := range answers {
				var got verify.TrustResult
				if check(t, json.Unmarshal(answer, &got)); normal(t, &got) != normal(t, want) {
					t.Errorf("%s says %s\nwant %+v", door, answer, want)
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
