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

const (
	// maxLineSize is how much of a larger message is read, to find the id to refuse it by.
	maxLineSize = 2 * snapshot.MaxInputSize
	// maxIDSize bounds an id that is repeated in a refusal.
	maxIDSize = 1 << 10
)

// ServeStdio serves MCP until its input ends. A token that is given is checked at
// every call, so revoking its key ends it at once.
func (h *Handler) ServeStdio(ctx context.Context, in io.Reader, out io.Writer, token *string) error {
	replies := &messageWriter{out: out}
	requests, toServer := io.Pipe()
	go func() {
		err := filterMessages(in, toServer, replies)
		toServer.CloseWithError(err)
	}()

	server := h.mcpServer(func(*mcp.CallToolRequest) *string { return token })
	err := server.Run(ctx, &mcp.IOTransport{Reader: requests, Writer: replies})
	if errors.Is(err, bufio.ErrTooLong) {
		return problem.Usagef("a message had more than %d bytes; the limit is %d", maxLineSize, MaxMessageSize)
	}
	return err
}

// filterMessages passes on each message that is within the limit, and refuses any other.
// The SDK's own limit would end the session, and a long bundle is an honest mistake.
func filterMessages(in io.Reader, toServer, replies io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineSize)
	for lines.Scan() {
		message := lines.Bytes()
		if len(message) > MaxMessageSize {
			if err := refuseLongMessage(replies, message); err != nil {
				return err
			}
			continue
		}
		// The SDK would also end the session at a space that follows a message.
		if _, err := fmt.Fprintf(toServer, "%s\n", bytes.TrimSpace(message)); err != nil {
			return err
		}
	}
	return lines.Err()
}

func refuseLongMessage(replies io.Writer, message []byte) error {
	var request struct {
		ID json.RawMessage `json:"id"`
	}
	err := canon.ExtractLoosely(message, &request)
	if err != nil || request.ID == nil || len(request.ID) > maxIDSize {
		request.ID = []byte("null")
	}
	reason := fmt.Sprintf("%s: a message has at most %d bytes; give expectedAgentPublicId alone, or use REST or passport verify",
		TooLarge, MaxMessageSize)
	const reply = `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}` + "\n"
	_, err = fmt.Fprintf(replies, reply, request.ID, jsonrpc.CodeInvalidRequest, reason)
	return err
}

// A messageWriter keeps the SDK's messages and our refusals from running into each other.
type messageWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *messageWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(message)
}

func (*messageWriter) Close() error { return nil }
