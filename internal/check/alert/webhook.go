package alert

import (
	"context"
	"fmt"
	"net/http"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/follow"
	"github.com/passport/passport/internal/signed/receipt"
)

const maxMessageSize = 64 << 10

// A message is the body of a request to a webhook. Text is for a chat, and News for a program.
type message struct {
	Text string       `json:"text"`
	News *follow.News `json:"news"`
}

// Webhook returns a destination that posts each piece of news to an address. A webhook cannot be asked
// what it has, so each request has the receipt's id as its Idempotency-Key.
func Webhook(address string, allowPrivate bool) (follow.Destination, error) {
	hook, err := newEndpoint(address, allowPrivate)
	if err != nil {
		return nil, err
	}
	post := func(ctx context.Context, news *follow.News) error {
		body, err := encodeMessage(*news)
		if err != nil {
			return err
		}
		header := http.Header{"Idempotency-Key": {news.ID}}
		if _, err := hook.exchange(ctx, http.MethodPost, hook.url, header, body); err != nil {
			return undelivered("the webhook", news, err)
		}
		return nil
	}
	return follow.TellFunc(post), nil
}

// encodeMessage leaves out detail until the message fits. One that a webhook refused for its size would
// hold up all later news.
func encodeMessage(news follow.News) ([]byte, error) {
	line := news.ChatLine()
	if news.URL != "" {
		line += "\n" + string(news.URL)
	}
	for {
		body, err := canon.FormatCompact(message{Text: line, News: &news})
		switch {
		case err != nil || len(body) <= maxMessageSize:
			return body, err
		case news.Comparison != nil:
			news.Comparison = nil
		case len(news.Tools) > 0:
			news.Tools = news.Tools[:len(news.Tools)/2]
		default:
			return body, nil
		}
	}
}

func undelivered(destination string, news *follow.News, cause error) error {
	err := fmt.Errorf("telling %s of receipt %s: %w", destination, receipt.Short(news.ID), cause)
	if problem.HintOf(cause) != "" {
		return err
	}
	return problem.Unknownf("%w", err).Hintf("nothing is lost: the next run begins with that receipt")
}
