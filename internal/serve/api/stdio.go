package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/signed/snapshot"
)

// MaxMessageSize bounds one message over stdio, in either direction.
const MaxMessageSize = 128 << 10

// maxLineSize is how much of a larger one is read, for the id to refuse it by.
const maxLineSize = 2 * snapshot.MaxInputSize

// ServeStdio serves MCP until its input ends. A token that is given is checked at
// every call, so revoking its key ends it at once.
func (d *Desk) ServeStdio(ctx context.Context, in io.Reader, out io.Writer, token *string) error {
	admitted, admit := io.Pipe()
	w := &lineWriter{w: out}
	go func() { admit.CloseWithError(bound(in, admit, w)) }()
	err := d.server(func(*mcp.CallToolRequest) *string { return token }).Run(ctx, &mcp.IOTransport{Reader: admitted, Writer: w})
	if errors.Is(err, bufio.ErrTooLong) {
		return problem.Usagef("a message had more than %d bytes; the limit is %d", maxLineSize, MaxMessageSize)
	}
	return err
}

// bound passes on each message that is within the limit, and answers any other itself.
// The SDK's own limit would end the session, and a long bundle is an honest mistake.
func bound(in io.Reader, admit, out io.Writer) (err error) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineSize)
	for err == nil && lines.Scan() {
		if len(lines.Bytes()) <= MaxMessageSize {
			_, err = fmt.Fprintf(admit, "%s\n", bytes.TrimSpace(lines.Bytes())) // a space after it would end the session too
			continue
		}
		var request struct {
			ID json.RawMessage `json:"id"`
		}
		if canon.ExtractLoosely(lines.Bytes(), &request) != nil || request.ID == nil || len(request.ID) > 1<<10 {
			request.ID = []byte("null")
		}
		message := fmt.Sprintf("%s: a message has at most %d bytes; give expectedAgentPublicId alone, or use REST or passport verify", TooLarge, MaxMessageSize)
		_, err = fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", request.ID, jsonrpc.CodeInvalidRequest, message)
	}
	return errors.Join(err, lines.Err())
}

// A lineWriter keeps two writers' messages apart.
type lineWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lineWriter) Write(message []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(message)
}

func (*lineWriter) Close() error { return nil }
