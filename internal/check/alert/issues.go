package alert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/follow"
)

const (
	// label marks our issues. Anyone can open an issue with our marker, but a stranger cannot label it,
	// and so cannot keep an alert from being raised.
	label = "passport"

	issuesPerPage = 100
	maxPages      = 10
	// maxBodySize is in bytes, and so is within the 65,536 characters that GitHub takes.
	maxBodySize = 60_000
)

var repositoryName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*/\.?[A-Za-z0-9_-][A-Za-z0-9._-]*$`)

// Issues is a destination that opens a GitHub issue for each piece of news. It first looks at the issues
// that exist, so neither a lost reply nor a state file that was not kept makes a second one.
type Issues struct {
	// Pause is the time between two new issues. GitHub asks for a second.
	Pause time.Duration

	api    *endpoint
	url    *url.URL
	header http.Header
	// markers has the first line of each recent issue. It is nil until they are read.
	markers   map[string]bool
	hasOpened bool
}

// NewIssues takes the URL of GitHub's API, a repository as OWNER/NAME, and a token that may write its issues.
func NewIssues(apiURL, repository, token string, allowPrivate bool) (*Issues, error) {
	if !repositoryName.MatchString(repository) {
		return nil, errors.New("want a repository as OWNER/NAME")
	}
	api, err := newEndpoint(apiURL, allowPrivate)
	if err != nil {
		return nil, fmt.Errorf("the address of GitHub's API: %w", err)
	}
	header := http.Header{
		"Authorization": {"Bearer " + strings.TrimSpace(token)},
		"Accept":        {"application/vnd.github+json"},
	}
	return &Issues{Pause: time.Second, api: api, url: api.url.JoinPath("repos", repository, "issues"), header: header}, nil
}

// Tell implements [follow.Destination].
func (i *Issues) Tell(ctx context.Context, result *follow.Result, begin func(*follow.News) error) error {
	if len(result.News) == 0 {
		return nil
	}
	if err := i.readMarkers(ctx); err != nil {
		return problem.Unknownf("listing the repository's issues: %w", err).
			Hintf("issues must be enabled there, and the token needs the permission issues: write")
	}
	return follow.TellFunc(i.open).Tell(ctx, result, begin)
}

// readMarkers reads the newest issues that have our label, whether they are open or closed.
func (i *Issues) readMarkers(ctx context.Context) error {
	i.markers = map[string]bool{}
	for page := 1; page <= maxPages; page++ {
		listing := *i.url
		listing.RawQuery = url.Values{
			"labels":   {label},
			"state":    {"all"},
			"per_page": {strconv.Itoa(issuesPerPage)},
			"page":     {strconv.Itoa(page)},
		}.Encode()
		reply, err := i.api.exchange(ctx, http.MethodGet, &listing, i.header, nil)
		if err != nil {
			return err
		}
		var issues []struct {
			Body string `json:"body"`
		}
		if err := json.Unmarshal(reply, &issues); err != nil {
			return errors.New("the reply is not a list of issues")
		}
		for _, issue := range issues {
			firstLine, _, _ := strings.Cut(issue.Body, "\n")
			i.markers[strings.TrimSpace(firstLine)] = true
		}
		if len(issues) < issuesPerPage {
			break
		}
	}
	return nil
}

func (i *Issues) open(ctx context.Context, news *follow.News) error {
	marker := "<!-- passport receipt " + news.ID + " -->"
	if i.markers[marker] {
		return nil
	}
	if i.hasOpened {
		time.Sleep(i.Pause)
	}
	i.hasOpened = true

	// The listing has just shown that this is no repeat.
	certain := *news
	certain.MaybeRepeated = false
	issue, err := json.Marshal(map[string]any{
		"title":  news.Headline(),
		"body":   marker + "\n\n" + abridge(certain.Markdown()),
		"labels": []string{label},
	})
	if err != nil {
		return err
	}
	if _, err := i.api.exchange(ctx, http.MethodPost, i.url, i.header, issue); err != nil {
		return undelivered("GitHub", news, err)
	}
	return nil
}

// abridge cuts Markdown at the end of a line, since a code span that lost its end would become markup.
func abridge(markdown string) string {
	if len(markdown) <= maxBodySize {
		return markdown
	}
	end := strings.LastIndexByte(markdown[:maxBodySize], '\n')
	return markdown[:end+1] + "\nThe rest does not fit in an issue. The registry's page has it.\n"
}
