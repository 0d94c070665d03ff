package subjects_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/mcplisting"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// A mirror is a registry that keeps a selection in step. It never contacts the entries' addresses.
type mirror struct {
	*testreg.Registry
	listing mcplisting.Registry
	// slugs has the subject that each entry was last given.
	slugs map[string]string
}

func newMirror(t *testing.T, limit int) *mirror {
	t.Parallel()
	m := &mirror{Registry: testreg.New(t, false), slugs: map[string]string{}}
	m.keep(&m.listing, limit)
	return m
}

func (m *mirror) keep(listing *mcplisting.Registry, limit int) {
	server := httptest.NewServer(listing)
	m.T.Cleanup(server.Close)
	m.Do(func(w *workspace.Workspace) (any, error) {
		return subjects.ImportSelection(m.T.Context(), w, content.Selection{URL: server.URL, Limit: limit, AllowPrivate: true}, true)
	})
}

func (m *mirror) publish(name, url string) {
	m.listing.Publish(name, mcplisting.Remote(url))
}

func (m *mirror) trySync() (changes []string, err error) {
	err = m.Try(func(w *workspace.Workspace) (any, error) {
		results, err := subjects.Sync(m.T.Context(), w)
		for _, result := range results {
			if result.Action != subjects.Skipped && result.Action != subjects.Unchanged {
				changes = append(changes, string(result.Action)+" "+result.Name)
				m.slugs[result.Name] = result.Subject
			}
		}
		return nil, err
	})
	return changes, err
}

// sync wants just these changes, and all of them committed.
func (m *mirror) sync(want ...string) {
	m.T.Helper()
	before := m.Git("status", "--porcelain")
	got, err := m.trySync()
	m.Check(err)
	if !slices.Equal(got, want) {
		m.T.Fatalf("got %q, want %q", got, want)
	}
	if after := m.Git("status", "--porcelain"); after != "" && after != before {
		m.T.Fatalf("not committed:\n%s", after)
	}
}

// wantURL takes "" for a subject that must have no folder.
func (m *mirror) wantURL(slug, want string) {
	m.T.Helper()
	got := ""
	if _, err := os.Stat(m.Path(content.SubjectDir(slug))); err == nil {
		settings, err := content.ReadSettings(os.DirFS(m.Dir), slug)
		m.Check(err)
		got = settings.URL
	}
	if got != want {
		m.T.Fatalf("%s is at %q, want %q", slug, got, want)
	}
}

func (m *mirror) commit() {
	m.Git("add", "--all")
	m.Git("commit", "--quiet", "--message", "Edit")
}

func TestSelectionFollowsAnEntry(t *testing.T) {
	m := newMirror(t, 0)
	const name = "io.github.acme/notes"
	m.publish(name, "https://a.example/mcp")
	m.sync("added " + name)
	slug := m.slugs[name]
	if slug != "acme-notes-bfdd5cb5" {
		t.Errorf("the slug is %s, and must never change", slug)
	}

	// Git may convert the line ends, which is no edit.
	file := content.SubjectFile(slug)
	m.Write(file, []byte(strings.ReplaceAll(string(m.Read(file)), "\n", "\r\n")))
	m.sync()
	m.publish(name, "https://b.example/mcp")
	m.sync("updated " + name)

	// Neither an entry that has become unusable nor one that is missing says that the server is gone.
	m.publish(name, "https://{tenant}.example/mcp")
	m.sync()
	m.listing.Forget(name)
	m.sync()
	m.wantURL(slug, "https://b.example/mcp")

	m.publish(name, "https://b.example/mcp")
	m.listing.SetStatus(name, "deleted")
	m.sync("stopped " + name)
	m.wantURL(slug, "")
	m.sync()
	m.listing.SetStatus(name, "active")
	m.sync("added " + name)
	m.wantURL(slug, "https://b.example/mcp")
}

func TestSelectionKeepsTheOperatorsDecisions(t *testing.T) {
	m := newMirror(t, 0)
	for _, server := range []string{"edited", "removed", "withdrawn"} {
		m.publish("com.acme/"+server, "https://"+server+".example")
	}
	m.sync("added com.acme/edited", "added com.acme/removed", "added com.acme/withdrawn")
	edited := m.slugs["com.acme/edited"]
	m.Remove(content.SubjectDir(m.slugs["com.acme/removed"]))
	m.commit()
	m.Withdraw(m.slugs["com.acme/withdrawn"])
	m.Edit(content.SubjectFile(edited), "edited.example", "mine.example")

	// Nothing comes back, under its own name or another, and the edit is neither undone nor committed.
	m.publish("com.acme/edited", "https://moved.example")
	m.publish("com.other/removed", "https://removed.example")
	m.publish("com.other/withdrawn", "https://withdrawn.example")
	m.sync()
	m.wantURL(edited, "https://mine.example")
	if m.Git("status", "--porcelain") == "" {
		t.Error("the edit was committed")
	}

	// A deletion stops an edited subject too, once git has the edit, and then for good.
	for _, server := range []string{"edited", "removed", "withdrawn"} {
		m.listing.SetStatus("com.acme/"+server, "deleted")
	}
	m.sync()
	m.commit()
	m.sync("stopped com.acme/edited")
	for _, server := range []string{"edited", "removed", "withdrawn"} {
		m.listing.SetStatus("com.acme/"+server, "active")
	}
	m.sync()

	// The operator may put it back, and a deletion does not stop it twice.
	m.Git("checkout", "HEAD^", "--", content.SubjectDir(edited))
	m.commit()
	m.listing.SetStatus("com.acme/edited", "deleted")
	m.sync()
	m.wantURL(edited, "https://mine.example")
}

func TestSharedAddressIsObservedOnce(t *testing.T) {
	m := newMirror(t, 0)
	m.Write(content.SubjectFile("mine"), []byte("kind = 'service'\nurl = 'https://mine.example/mcp'"))
	m.commit()
	m.publish("com.aaa/copy", "https://mcp.acme.example/mcp")
	m.publish("com.aaa/first", "https://shared.example/mcp")
	m.publish("com.bbb/mine", "https://mine.example/mcp")
	m.publish("com.bbb/second", "https://Shared.example:443/mcp/")
	m.publish("example.acme/notes", "https://mcp.acme.example/mcp")
	m.listing.Publish("org.acme/a", mcplisting.Package("pypi", "acme-notes"))
	m.listing.Publish("org.acme/b", mcplisting.Package("pypi", "Acme_Notes"))
	m.sync("added example.acme/notes", "added com.aaa/first", "added org.acme/a")

	// An entry cannot move onto another subject's address, and a deleted one does not keep its own.
	m.publish("com.aaa/first", "https://mine.example/mcp")
	m.sync()
	m.listing.SetStatus("com.aaa/first", "deleted")
	m.sync("stopped com.aaa/first", "added com.bbb/second")
	m.publish("com.aaa/first", "https://shared.example/mcp")
	m.sync()
}

func TestEachChannelIsASubject(t *testing.T) {
	m := newMirror(t, 1)
	m.listing.Publish("../..", mcplisting.Remote("https://a.example")+","+mcplisting.Package("npm", "notes"))
	m.sync("added ../..", "added ../..")
	slugs, err := content.Slugs(os.DirFS(m.Dir))
	if err != nil || len(slugs) != 2 {
		t.Errorf("got %q, %v", slugs, err)
	}
}

func TestSlugIsNeverTakenOver(t *testing.T) {
	m := newMirror(t, 0)
	const name = "com.acme/notes"
	m.publish(name, "https://a.example")
	m.sync("added " + name)
	first := m.slugs[name]

	// The same name in another registry has the same usual slug, as a name with a matching hash would.
	var other mcplisting.Registry
	m.keep(&other, 0)
	other.Publish(name, mcplisting.Remote("https://b.example"))
	m.sync("added " + name)
	m.wantURL(m.slugs[name], "https://b.example")
	other.SetStatus(name, "deleted")
	m.sync("stopped " + name)
	m.wantURL(first, "https://a.example")

	// Without its record, the slug is the operator's: for its folder, and then for its receipts.
	m.Record(testreg.Sightings{first: m.Listing("https://a.example", testreg.Day(1), "Reads.")})
	m.Remove("content/imported/" + first + ".toml")
	m.publish(name, "https://c.example")
	m.sync()
	m.Remove(content.SubjectDir(first))
	m.sync()
}

func TestLimitKeepsTheEntriesThatItHas(t *testing.T) {
	m := newMirror(t, 2)
	for _, server := range []string{"x", "y", "z"} {
		m.publish("com.acme/"+server, "https://"+server+".example")
	}
	m.sync("added com.acme/x", "added com.acme/y")
	m.publish("com.acme/a", "https://a.example")
	m.publish("com.acme/b", "https://b.example")
	m.sync()
	m.listing.SetStatus("com.acme/y", "deleted")
	m.sync("stopped com.acme/y", "added com.acme/a")
	m.listing.SetStatus("com.acme/y", "active")
	m.sync()
}

func TestHalfReadListingChangesNothing(t *testing.T) {
	m := newMirror(t, 0)
	m.publish("com.acme/a", "https://a.example")
	m.sync("added com.acme/a")
	m.listing.SetStatus("com.acme/a", "deleted")
	m.publish("com.acme/b", "https://b.example")
	m.publish("com.acme/c", "https://c.example")
	m.listing.FailAt("com.acme/c")

	var other mcplisting.Registry
	m.keep(&other, 0)
	other.Publish("com.other/a", mcplisting.Remote("https://other.example"))
	got, err := m.trySync()
	if err == nil || !slices.Equal(got, []string{"added com.other/a"}) {
		t.Errorf("got %q, %v; want an error, and only the other selection applied", got, err)
	}
	m.wantURL(m.slugs["com.acme/a"], "https://a.example")
}

func TestInterruptedSyncIsFinished(t *testing.T) {
	m := newMirror(t, 0)
	m.publish("com.acme/a", "https://a.example")
	m.publish("com.acme/b", "https://b.example")
	m.sync("added com.acme/a", "added com.acme/b")

	// It was killed before it wrote the second record.
	m.Git("reset", "--quiet", "HEAD^")
	m.Remove("content/imported/" + m.slugs["com.acme/b"] + ".toml")
	m.sync("added com.acme/b")
	if left := m.Git("status", "--porcelain"); left != "" {
		t.Errorf("not committed:\n%s", left)
	}
}

func TestImportReadsOnlyEnoughToFillItsLimit(t *testing.T) {
	m := newMirror(t, 0)
	for i, host := range []string{"a", "a", "a", "a", "b", "c", "d", "e"} {
		m.publish(fmt.Sprint("com.acme/server-", i), "https://"+host+".example")
	}
	before := m.listing.Requests()
	m.Do(func(w *workspace.Workspace) (any, error) {
		selection := w.Config.Selections[0]
		selection.Limit = 2
		return subjects.ImportSelection(t.Context(), w, selection, false)
	})
	slugs, err := content.Slugs(os.DirFS(m.Dir))
	if pages := m.listing.Requests() - before; err != nil || len(slugs) != 2 || pages != 3 {
		t.Errorf("got %q from %d pages, %v; want two subjects from three", slugs, pages, err)
	}
}
