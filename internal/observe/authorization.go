package observe

import (
	"context"
	"net/url"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/observe/oauth"
)

// lookup returns the way to read what an endpoint publishes about signing in. The refusal may be nil.
func (j *Job) lookup(u *url.URL, refusal error) oauth.Lookup {
	isAdmitted := j.endpoint.AllowPrivate && safehttp.SameOrigin(u, j.endpoint.URL)
	return oauth.Lookup{
		Network:   oauth.Network{Named: u, AllowPrivate: isAdmitted, Timeout: j.endpoint.Timeout},
		Challenge: challengeOf(refusal),
	}
}

func challengeOf(refusal error) string {
	if refusal == nil {
		return ""
	}
	return mcp.Detail(refusal).Challenges["WWW-Authenticate"]
}

// refusedSection returns the section of an endpoint that gave nothing but an error. If it asks for a
// sign-in, the section says what it publishes about that.
func (j *Job) refusedSection(ctx context.Context, u *url.URL, refusal error) *surface.Section {
	section := j.failedSection(surface.MCP, refusal)
	if section.Access == surface.AuthRequired {
		section.Authorization = j.publishableAuthorization(j.lookup(u, refusal).Published(ctx))
	}
	return section
}

// publishableAuthorization leaves out a record that repeats a secret, as that of a hidden URL does.
func (j *Job) publishableAuthorization(published *surface.Authorization) *surface.Authorization {
	if _, repeatsSecret := j.hidden.Find(canon.Encode(published)); repeatsSecret {
		return &surface.Authorization{Metadata: surface.MetadataUnread}
	}
	return published
}
