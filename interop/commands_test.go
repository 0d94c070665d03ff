//go:build interop

package interop

import (
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

// sourceURL is where a registry says that its repository is. Git is told to find that on the disk.
const sourceURL = "https://registry.example/source"

func TestPrintedCommandsRunAsTyped(t *testing.T) {
	t.Parallel()
	binDir := buildPassport(t)
	// The blocks are verify twice, cosign, audit and mcp, and with a repository also the rebuild.
	t.Run("no repository", func(t *testing.T) { testPrintedCommands(t, binDir, "", 5) })
	t.Run("a repository", func(t *testing.T) { testPrintedCommands(t, binDir, sourceURL, 6) })
}

func testPrintedCommands(t *testing.T, binDir, repository string, blockCount int) {
	reader := &commandReader{
		t:       t,
		binDir:  binDir,
		siteDir: filepath.Join(t.TempDir(), "site"),
		folder:  &testreg.Registry{T: t, Dir: t.TempDir()},
	}
	host := httptest.NewServer(http.FileServer(http.Dir(reader.siteDir)))
	defer host.Close()
	create := func() *testreg.Registry {
		r := newRegistry(t, host.URL)
		if repository != "" {
			r.Edit(content.ConfigFile, `repository = ""`, `repository = "`+repository+`"`)
			r.Git("commit", "-am", "Name the repository")
		}
		return r
	}

	r := create()
	reader.expectToPass(r, blockCount)
	keys := string(reader.folder.Read("jwks.json"))

	fork := r.Copy(t)
	r.Rotate()
	reader.expectToPass(r, blockCount)
	checkpoint := string(reader.folder.Read("checkpoint.txt"))

	fork.Observe("other", 1)
	reader.expectToFail(fork, "checkpoint.txt", 1)

	// Another registry takes over the address. Only the MCP server's block still succeeds, because
	// that server starts with any keys, and then refuses each answer.
	reader.expectToFail(create(), "verify|audit", blockCount-1)

	if string(reader.folder.Read("jwks.json")) != keys {
		t.Error("a command replaced the keys that the reader keeps")
	}
	if string(reader.folder.Read("checkpoint.txt")) != checkpoint {
		t.Error("a command replaced the checkpoint that the reader keeps")
	}
}

// A commandReader types the commands that a site prints, always in the same folder.
type commandReader struct {
	t       *testing.T
	binDir  string // has the passport command
	siteDir string // is served at the registry's address
	folder  *testreg.Registry
}

// expectToPass deploys a registry, and wants every command of every block to succeed.
func (c *commandReader) expectToPass(r *testreg.Registry, blockCount int) {
	c.t.Helper()
	for block, page := range c.deployedBlocks(r, "", blockCount) {
		output, err := c.shell(r, "-ec", block).CombinedOutput()
		if err != nil {
			c.t.Errorf("%s: %v:\n%s\n%s", page, err, block, output)
		}
	}
}

// expectToFail deploys a registry, and wants each block that matches a pattern to end in failure.
func (c *commandReader) expectToFail(r *testreg.Registry, pattern string, blockCount int) {
	c.t.Helper()
	for block, page := range c.deployedBlocks(r, pattern, blockCount) {
		output, err := c.shell(r, "-c", block).CombinedOutput()
		if err == nil {
			c.t.Errorf("%s: this block succeeded:\n%s\n%s", page, block, output)
		}
	}
}

// deployedBlocks deploys a registry, and returns the blocks that match a pattern, each with a file that has it.
func (c *commandReader) deployedBlocks(r *testreg.Registry, pattern string, want int) map[string]string {
	c.t.Helper()
	deploy(r, c.siteDir)
	wanted := regexp.MustCompile(pattern)
	blocks := map[string]string{}
	r.Check(filepath.WalkDir(c.siteDir, func(name string, _ os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if filepath.Ext(name) != ".html" && filepath.Base(name) != "llms.txt" {
			return nil
		}
		page, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		for _, block := range commandBlocks(string(page)) {
			if wanted.MatchString(block) {
				blocks[block] = name
			}
		}
		return nil
	}))
	if len(blocks) != want {
		c.t.Errorf("found %d blocks, want %d", len(blocks), want)
	}
	return blocks
}

func (c *commandReader) shell(r *testreg.Registry, flags, block string) *exec.Cmd {
	cmd := exec.Command("sh", flags, block)
	cmd.Dir = c.folder.Dir
	cmd.Env = []string{
		"PATH=" + c.binDir + ":" + os.Getenv("PATH"),
		"HOME=" + c.t.TempDir(),
		"TMPDIR=" + c.t.TempDir(),
		// No proxy listens there, so a command that tried to leave the machine would fail.
		"HTTPS_PROXY=http://127.0.0.1:0",
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url." + r.Dir + ".insteadOf",
		"GIT_CONFIG_VALUE_0=" + sourceURL,
	}
	return cmd
}

var (
	htmlBlock     = regexp.MustCompile(`(?s)<pre class="commands"[^>]*><code>(.*?)</code>`)
	markdownBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
)

// commandBlocks returns the blocks of commands in a page or in llms.txt.
func commandBlocks(page string) []string {
	var blocks []string
	for _, match := range htmlBlock.FindAllStringSubmatch(page, -1) {
		isBadge := strings.HasPrefix(match[1], "[![")
		if !isBadge {
			blocks = append(blocks, html.UnescapeString(match[1]))
		}
	}
	for _, match := range markdownBlock.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}
