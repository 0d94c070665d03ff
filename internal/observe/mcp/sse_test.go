package mcp

import (
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzEventsIgnoreChunksAndLineEnds(f *testing.F) {
	f.Add("\ufeffevent: message\r\nid: 1\rretry: 5\ndata: {\r\n: remark\ndata:}\r\r\n\ndata: cut")
	f.Fuzz(func(t *testing.T, stream string) {
		read := func(r io.Reader) (all []event) {
			for e, err := range events(r) {
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, e)
			}
			return all
		}
		want := read(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(stream)))
		if got := read(iotest.OneByteReader(strings.NewReader(stream))); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
