package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/verify"
)

// result prints a value as JSON if --json was given. Otherwise it calls forPeople.
func (a *app) result(value any, forPeople func()) error {
	a.printed = true
	if !a.json {
		forPeople()
		return nil
	}
	data, err := canon.Format(value)
	if err != nil {
		return err
	}
	_, err = fmt.Print(text.VisibleJSON(string(data)))
	return err
}

// resultWithVerdict prints a result, and returns the verdict on it, which decides the exit status.
func (a *app) resultWithVerdict(verdict error, value any, forPeople func()) error {
	if err := a.result(value, forPeople); err != nil {
		return err
	}
	return verdict
}

// fail reports an error. With --json, standard output always gets exactly one document.
func (a *app) fail(err error) {
	problem.Print(os.Stderr, "passport", err)
	if a.printed {
		return
	}
	report := map[string]any{
		"error":       strings.ToValidUTF8(err.Error(), "\uFFFD"),
		"hint":        text.Visible(problem.HintOf(err)),
		"exit_status": problem.KindOf(err),
	}
	code, _ := problem.CodeOf(err)
	if code != "" {
		report["code"] = code
	}
	_ = a.result(report, func() {}) // Standard error has the message already.
}

// sayf prints one line of a result. Like notef, warnf and printTable, it spells out control
// characters, so a server's text cannot act on the terminal.
func sayf(format string, args ...any) {
	fmt.Println(text.Visible(fmt.Sprintf(format, args...)))
}

func notef(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "passport:", text.Visible(fmt.Sprintf(format, args...)))
}

func warnf(format string, args ...any) {
	problem.Warn(os.Stderr, "passport", fmt.Sprintf(format, args...))
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		warnf("%s", warning)
	}
}

// printTable prints rows in aligned columns.
func printTable(rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(w, text.Visible(cell), "\t")
		}
		fmt.Fprintln(w)
	}
	w.Flush()
	for line := range strings.Lines(aligned.String()) {
		fmt.Println(strings.TrimRight(line, " \n"))
	}
}

var checkStatusWords = map[verify.Status]string{
	verify.Passed:     "passed",
	verify.Failed:     "FAILED",
	verify.NotChecked: "not checked",
}

func printChecks(checks []verify.Check) {
	var rows [][]string
	for _, check := range checks {
		rows = append(rows, []string{check.Name, checkStatusWords[check.Status], check.Detail})
	}
	printTable(rows)
}

// dateOf returns the date with which a time in RFC 3339 begins.
func dateOf(timestamp string) string {
	date, _, _ := strings.Cut(timestamp, "T")
	return date
}
