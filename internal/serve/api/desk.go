// Package api answers questions about a registry over REST and over MCP.
//
// Both read the files that a static site has, and check them with package verify, so
// neither can say anything that the site and an offline verifier would not. Only
// submitting an outcome needs more. Nothing here fetches a URL, or trusts a key, that
// a caller supplies.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/verify"
)

// Why a request is refused, besides the codes of an outcome and EPOCH_REQUIRED.
const (
	BadRequest    problem.Code = "BAD_REQUEST"
	BadCredential problem.Code = "BAD_CREDENTIAL"
	NoCredential  problem.Code = "AUTHENTICATION_REQUIRED"
	NotSigner     problem.Code = "NOT_THE_SIGNER"
	NotFound      problem.Code = "NOT_FOUND"
	NotVerified   problem.Code = "NOT_VERIFIED" // what the site served failed its checks
	TooLarge      problem.Code = verify.CodeTooLarge
	Unavailable   problem.Code = "UNAVAILABLE"
)

// A Desk answers requests from both REST and MCP.
type Desk struct {
	View func(context.Context) (*View, error)
	// Submit is nil without the registry's clone and key.
	Submit func(ctx context.Context, compact string) (*subjects.Submission, error)
	// Warnf gets the errors that are the operator's business, and not a caller's.
	Warnf func(format string, args ...any)
}

// working bounds how many answers are made at once. More would be no faster, and
// each holds several times its input.
var working = semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0)))

// A call is one request, from an agent or from nobody.
type call struct {
	*View
	desk  *Desk
	agent string
	// release gives up the call's turn, before it waits for the registry's lock.
	release func()
}

// do answers a request. A token that is given must hold, whatever is asked.
func (d *Desk) do(ctx context.Context, token *string, answer func(context.Context, *call) (any, error)) (any, error) {
	if err := working.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	release := sync.OnceFunc(func() { working.Release(1) })
	defer release()
	view, err := d.View(ctx)
	if err != nil {
		return nil, err
	}
	c := &call{View: view, desk: d, release: release}
	if token != nil {
		if c.agent, err = c.authenticate(ctx, *token); errors.Is(err, errUnread) {
			return nil, err
		} else if err != nil {
			_, why := problem.CodeOf(err)
			return nil, BadCredential.Errorf("the agent's token is refused: %s", why)
		}
	}
	return answer(ctx, c)
}

// Check fails unless the registry can be read, and the token, if there is one, holds.
func (d *Desk) Check(ctx context.Context, token *string) error {
	_, err := d.do(ctx, token, func(context.Context, *call) (any, error) { return nil, nil })
	return err
}

// errUnread is no fault of the token's.
var errUnread = errors.New("the agent's passport cannot be read")

func (c *call) authenticate(ctx context.Context, token string) (string, error) {
	slug, signed, err := agent.ParseToken(token, c.trust.Issuer, time.Now())
	if err != nil {
		return "", err
	}
	data, _, err := c.passport(ctx, slug)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		if code, _ := problem.CodeOf(err); code == "" {
			return "", fmt.Errorf("%w: %w", errUnread, err)
		}
	}
	var doc passport.Passport
	if err != nil || canon.Extract(data, &doc) != nil || doc.Agent == nil {
		return "", errors.New(slug + " has no valid passport as an agent")
	}
	signer := agent.Signer{Slug: slug, Profile: doc.Agent.Profile, Revoked: doc.Agent.RevokedKeys}
	_, err = signer.Authenticate(signed)
	return slug, err
}

// reason returns what a caller may be told of an error. One without a code may name
// the operator's files, so only the operator sees it.
func (d *Desk) reason(err error) snapshot.Reason {
	if f, ok := errors.AsType[*verify.Finding](err); ok {
		return snapshot.Reason{Code: problem.Code(f.Code), Message: f.Message}
	}
	code, message := problem.CodeOf(err)
	switch {
	case code != "":
	case errors.Is(err, fs.ErrNotExist):
		code, message = NotFound, "the registry has no such subject, or the subject has no such file; one that was withdrawn has only its passport"
	default:
		if !errors.Is(err, context.Canceled) {
			d.Warnf("%v", err)
		}
		code, message = Unavailable, "the registry cannot be read now; this server's standard error says why"
	}
	return snapshot.Reason{Code: code, Message: text.Visible(message)}
}

func (c *call) expecting(ctx context.Context, subject string) verify.Options {
	opts := c.trust
	opts.Subject, opts.ReadTile = subject, c.ReadTile(ctx)
	return opts
}

// unquote lets a caller send a file's text as a string, as a credential must be.
func unquote(value json.RawMessage) []byte {
	var s string
	if canon.Unmarshal(value, &s) == nil {
		return []byte(s)
	}
	return value
}

// current returns the verdict on the subject's current bundle.
func (c *call) current(ctx context.Context, subject string) (*verify.TrustResult, error) {
	data, err := c.Bundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	opts := c.expecting(ctx, subject)
	if c.Ledger == nil { // only a site can serve files of two deployments
		opts.ReadPassport = c.ReadPassport(ctx)
	}
	return verify.TrustPassport(data, opts)
}

// errSuperseded refuses a file that the site's own other file shows to be out of date.
func errSuperseded(file, subject string, later *verify.Superseded) error {
	return NotVerified.Errorf("%s is %s as of %s, and the site serves an older %s", subject, later.Lifecycle, later.LifecycleAt.Format(time.RFC3339), file)
}

// claims is current for a bundle that must be valid.
func (c *call) claims(ctx context.Context, subject string) (*verify.TrustResult, error) {
	result, err := c.current(ctx, subject)
	if err == nil && !result.Valid {
		return nil, NotVerified.Errorf("the bundle of %s is %s: %s", subject, result.Verdict, &result.Errors[0])
	}
	if err == nil && result.Claims.Superseded != nil {
		return nil, errSuperseded("bundle", subject, result.Claims.Superseded)
	}
	return result, err
}

// passport returns a subject's passport.json, if it is valid.
func (c *call) passport(ctx context.Context, subject string) ([]byte, *verify.Result, error) {
	data, err := c.Passport(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	opts := c.expecting(ctx, subject)
	if c.Ledger == nil {
		opts.ReadBundle = c.ReadBundle(ctx)
	}
	result, err := verify.Passport(data, opts)
	if err == nil && result.Valid && result.Claims.Superseded != nil {
		return nil, nil, errSuperseded("passport", subject, result.Claims.Superseded)
	}
	if err != nil || result.Valid {
		return data, result, err
	}
	why := "its anchors or its key's term could not be checked"
	for _, check := range result.Checks {
		if check.Status == verify.Failed {
			why = check.Detail
			break
		}
	}
	return nil, nil, NotVerified.Errorf("the passport of %s is %s: %s", subject, result.Verdict, why)
}

// A valueAnswer is a network value, and the snapshot that it is from.
type valueAnswer struct {
	Subject           string              `json:"agentPublicId"`
	Lifecycle         string              `json:"lifecycle"`
	LifecycleAt       time.Time           `json:"lifecycleAt"`
	SnapshotID        string              `json:"snapshotId"`
	Epoch             int                 `json:"epochId"`
	AggregateVerified bool                `json:"aggregateVerified"`
	NetworkValue      verify.NetworkValue `json:"networkValue"`
}

func (c *call) networkValue(ctx context.Context, subject string) (*valueAnswer, error) {
	result, err := c.claims(ctx, subject)
	if err != nil {
		return nil, err
	}
	claims := result.Claims
	return &valueAnswer{
		Subject:           subject,
		Lifecycle:         claims.Lifecycle,
		LifecycleAt:       claims.LifecycleAt,
		SnapshotID:        claims.SnapshotID,
		Epoch:             claims.Epoch,
		AggregateVerified: result.AggregateVerified,
		NetworkValue:      claims.NetworkValue,
	}, nil
}

// proofs returns a page whose proofs lead to the epoch of a valid snapshot.
func (c *call) proofs(ctx context.Context, subject string, limit int, offset int64) (*snapshot.Page, *verify.TrustClaims, error) {
	if limit < 1 || limit > verify.MaxProofsPerPage || offset < 0 {
		return nil, nil, BadRequest.Errorf("limit is a whole number from 1 to %d, and offset one from 0", verify.MaxProofsPerPage)
	}
	// The page is cut from the very bundle that is verified.
	bundle, err := c.Bundle(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	view := *c.View
	view.Client = &verify.Client{Read: func(ctx context.Context, name string, limit int) ([]byte, error) {
		if name == snapshot.BundleFile(subject) {
			return bundle, nil
		}
		return c.Read(ctx, name, limit)
	}}
	result, err := (&call{View: &view}).claims(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	data, err := view.Proofs(ctx, subject, limit, offset)
	if err != nil {
		return nil, nil, err
	}
	page, claims := new(snapshot.Page), result.Claims
	if err := canon.Unmarshal(data, page); err != nil {
		return nil, nil, err
	}
	if err := page.Check(); err != nil {
		return nil, nil, NotVerified.Errorf("the proofs of %s: %w; if its snapshot has just changed, ask again", subject, err)
	}
	return page, claims, nil
}
