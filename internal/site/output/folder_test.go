package output_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/passport/passport/internal/site/output"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stage writes a site for the folder "site" in dir. The caller commits or closes the result.
func stage(t *testing.T, dir string, files map[string]string) *output.Folder {
	t.Helper()
	folder, err := output.NewFolder(filepath.Join(dir, "site"))
	check(t, err)
	writer := output.NewWriter(folder.Put)
	for name, content := range files {
		check(t, writer.WriteBytes(name, []byte(content)))
	}
	return folder
}

// checkFiles checks every file under dir, hidden ones included.
func checkFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		got[name] = string(data)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASiteIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	first := stage(t, dir, map[string]string{"index.html": "1", "e/gone/index.html": "1"})
	check(t, first.Commit())
	first.Close()
	firstSite := map[string]string{"site/index.html": "1", "site/e/gone/index.html": "1"}
	checkFiles(t, dir, firstSite)

	failed := stage(t, dir, map[string]string{"index.html": "2"})
	failed.Close()
	checkFiles(t, dir, firstSite)

	// A build that is killed never closes its folder.
	stage(t, dir, map[string]string{"unfinished": "3"})
	last := stage(t, dir, map[string]string{"index.html": "4"})
	check(t, last.Commit())
	last.Close()
	checkFiles(t, dir, map[string]string{"site/index.html": "4"})
}

func TestAWriterHashesAndCounts(t *testing.T) {
	writer := output.NewWriter(output.Func(func(string, []byte) error { return nil }))
	check(t, writer.WriteBytes("large", []byte("abc")))
	check(t, writer.WriteBytes("small", []byte("a")))

	const hashOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	want := output.Totals{Files: 2, Bytes: 4, LargestName: "large", LargestSize: 3}
	if writer.Totals() != want || writer.Hashes()["large"] != hashOfABC {
		t.Errorf("got %+v and %q", writer.Totals(), writer.Hashes())
	}
}
