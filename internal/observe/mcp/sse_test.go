package mcp

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// readEvents returns each event of a stream as its name, id, delay and data.
func readEvents(t *testing.T, stream io.Reader) []string {
	t.Helper()
	var all []string
	for e, err := range events(stream) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, fmt.Sprintf("%s|%s|%s|%s", e.name, e.id, e.retry, e.data))
	}
	return all
}

func TestEvents(t *testing.T) {
	tests := map[string]struct {
		stream string
		want   []string
	}{
		"every field":           {"event: a\nid: 7\nretry: 50\ndata: b\n\n", []string{"a|7|50ms|b\n"}},
		"several lines of data": {"data: a\ndata\ndata: b\n\n", []string{"||0s|a\n\nb\n"}},
		"only one space goes":   {"data:a\n\ndata:  b: c\n\n", []string{"||0s|a\n", "||0s| b: c\n"}},
		"each kind of line end": {"data: a\r\rdata: b\r\n\r\ndata: c\n\r", []string{"||0s|a\n", "||0s|b\n", "||0s|c\n"}},
		"what is not a field":   {": remark\nData: a\ndata : b\nretry: soon\ndata: c\n\n", []string{"||0s|c\n"}},
		"a byte order mark":     {"\ufeffdata: a\n\ufeffdata: b\n\n", []string{"||0s|a\n"}},
		"a name is not kept":    {"event: a\ndata: b\n\ndata: c\n\n", []string{"a||0s|b\n", "||0s|c\n"}},
		"an unfinished event":   {"data: a\n\ndata: b\n", []string{"||0s|a\n"}},
	}
	for name, test := range tests {
		whole := readEvents(t, strings.NewReader(test.stream))
		byByte := readEvents(t, iotest.OneByteReader(strings.NewReader(test.stream)))
		if !slices.Equal(whole, test.want) || !slices.Equal(byByte, test.want) {
			t.Errorf("%s: got %q, and %q a byte at a time; want %q", name, whole, byByte, test.want)
		}
	}
}

func TestABrokenStreamIsAnError(t *testing.T) {
	broken := errors.New("broken")
	var last error
	for _, err := range events(io.MultiReader(strings.NewReader("data: a\n\n"), iotest.ErrReader(broken))) {
		last = err
	}
	if !errors.Is(last, broken) {
		t.Errorf("got the error %v", last)
	}
}

func FuzzEventsIgnoreChunksAndLineEnds(f *testing.F) {
	f.Add("\ufeffevent: message\r\nid: 1\rretry: 5\ndata: {\r\n: remark\ndata:}\r\r\n\ndata: cut")
	f.Fuzz(func(t *testing.T, stream string) {
		withLineFeeds := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(stream)
		want := readEvents(t, strings.NewReader(withLineFeeds))
		got := readEvents(t, iotest.OneByteReader(strings.NewReader(stream)))
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
