package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
)

// BenchmarkServe keeps 64 verifications of a full, anchored bundle in flight for 30
// seconds, and reports the server's resident memory in each third of that time.
//
//	go test ./cmd/passport -run '^$' -bench Serve -benchtime 1x
func BenchmarkServe(b *testing.B) {
	const clients, thirds, each = 64, 3, 10 * time.Second
	r := testreg.New(b, true)
	signer := r.Agent("signer", "one", jws.EdDSA)
	r.Agent("subject", "two", jws.EdDSA)
	var outcomes []string
	for range 50 {
		outcomes = append(outcomes, signer.Reports("subject", "work", agent.Success))
	}
	r.Submit(outcomes...)
	r.Publish()
	body := fmt.Appendf(nil, `{"bundle": %s}`, r.Read("site/e/subject/bundle.json"))
	url, server := startServe(b, r.Dir)

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	var done atomic.Int64
	var group errgroup.Group
	end := time.Now().Add(thirds * each)
	for range clients {
		group.Go(func() error {
			for ; time.Now().Before(end); done.Add(1) {
				resp, err := client.Post(url+"api/public/crypto/verify", "application/json", bytes.NewReader(body))
				if err != nil {
					return err
				}
				answer, err := io.ReadAll(resp.Body)
				resp.Body.Close()
				if err != nil || !bytes.Contains(answer, []byte(`"valid": true`)) {
					return fmt.Errorf("%s: %s: %w", resp.Status, answer, err)
				}
			}
			return nil
		})
	}
	for third := range thirds {
		var peak int
		for stop := time.Now().Add(each); time.Now().Before(stop); time.Sleep(100 * time.Millisecond) {
			peak = max(peak, residentKiB(b, server.Pid))
		}
		b.ReportMetric(float64(peak)/1024, fmt.Sprintf("MiB-third-%d", third+1))
	}
	check(b, group.Wait())
	b.ReportMetric(float64(done.Load())/(thirds*each).Seconds(), "verified/s")
	b.ReportMetric(float64(len(body))/1024, "KiB/bundle")
}

func residentKiB(b *testing.B, pid int) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Skip("this system has no /proc to read the server's memory from")
	}
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]))
	check(b, err)
	return kib
}
