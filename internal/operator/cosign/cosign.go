// Package cosign asks a witness to cosign a checkpoint (c2sp.org/tlog-witness).
//
// Only the checkpoint and a consistency proof leave the machine. A witness says which tree it holds when
// it is told a wrong one, so a lost reply needs no record of what was tried.
package cosign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/witness"
)

// maxAttempts allows for a wrong guess at the witness's size, and for another clone that asks meanwhile.
const maxAttempts = 4

var (
	// ErrConflict means that the witness says that it has cosigned a tree which the checkpoint does not
	// extend. Nothing signs that answer.
	ErrConflict = errors.New("it knows a tree that this log does not extend")
	// ErrAhead is the [ErrConflict] of a witness whose tree is the larger. Another clone may have made it.
	ErrAhead = fmt.Errorf("%w, and that tree is larger", ErrConflict)
	// ErrNotAdmitted means that the witness does not know the log by its witness key.
	ErrNotAdmitted = errors.New("it does not know this log and its witness key")

	errMalformed = errors.New("the reply is malformed")
)

// A Request is a checkpoint to be cosigned.
type Request struct {
	// Checkpoint has a signature by the key that the witness knows.
	Checkpoint *merkle.Checkpoint
	// Tree has at least the checkpoint's leaves.
	Tree *merkle.Tree
	// KnownSize is a guess at the size of the last tree that the witness cosigned.
	KnownSize int64
}

// Ask returns a witness's cosignature, verified. The operator chose the witness, so it may be on a private
// network or behind a proxy. No error repeats the witness's own words.
func Ask(ctx context.Context, of witness.Witness, request Request) (witness.Line, error) {
	client := safehttp.Retrying(&http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	url := strings.TrimSuffix(of.URL, "/") + "/add-checkpoint"

	for range maxAttempts {
		status, reply, err := post(ctx, client, url, request.body())
		if err != nil {
			return "", err
		}
		if status != http.StatusConflict {
			return cosignatureIn(status, reply, request.Checkpoint, of)
		}

		size, err := strconv.ParseInt(strings.TrimSpace(reply), 10, 64)
		if err != nil || size < 0 {
			return "", errMalformed
		}
		if size > request.Checkpoint.Size {
			return "", fmt.Errorf("%w, with %d leaves", ErrAhead, size)
		}
		// An earlier version of the protocol gives this status for another root at the same size.
		if size == request.KnownSize && size == request.Checkpoint.Size {
			return "", ErrConflict
		}
		request.KnownSize = size
	}
	return "", errors.New("it refused every size that it named")
}

func (r Request) body() []byte {
	body := fmt.Appendf(nil, "old %d\n", r.KnownSize)
	if r.KnownSize > 0 {
		for _, hash := range r.Tree.ProveGrowth(r.KnownSize, r.Checkpoint.Size) {
			body = fmt.Appendf(body, "%s\n", hash)
		}
	}
	return fmt.Appendf(body, "\n%s", r.Checkpoint.Note)
}

func post(ctx context.Context, client *http.Client, url string, body []byte) (status int, reply string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", safehttp.Redact(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, merkle.MaxCheckpointSize))
	if err != nil {
		return 0, "", safehttp.Redact(err)
	}
	return response.StatusCode, string(data), nil
}

// cosignatureIn reads a final reply. It drops the lines of any other key.
func cosignatureIn(status int, reply string, checkpoint *merkle.Checkpoint, of witness.Witness) (witness.Line, error) {
	switch status {
	case http.StatusOK:
		line, found := witness.Find(witness.SplitLines(reply), checkpoint, of.Key)
		if !found {
			return "", errors.New("its reply has no cosignature by the key in the policy")
		}
		return line, nil
	case http.StatusUnprocessableEntity:
		return "", ErrConflict
	case http.StatusForbidden, http.StatusNotFound:
		return "", fmt.Errorf("%w (HTTP %d)", ErrNotAdmitted, status)
	}
	return "", fmt.Errorf("HTTP %d", status)
}
