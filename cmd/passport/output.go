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

// result prints v with --json, and otherwise calls forPeople.
func (a *app) result(v any, forPeople func()) error {
	if a.printed = true; !a.json {
		forPeople()
		return nil
	}
	data, err := canon.Format(v)
	if err != nil {
		return err
	}
	_, err = fmt.Print(text.VisibleJSON(string(data)))
	return err
}

// resultThen prints a result, and ends with the verdict on it.
func (a *app) resultThen(verdict error, v any, forPeople func()) error {
	if err := a.result(v, forPeople); err != nil {
		return err
	}
	return verdict
}

// fail reports an error. With --json, standard output always gets one document.
func (a *app) fail(err error) {
	problem.Print(os.Stderr, "passport", err)
	if !a.printed {
		report := map[string]any{"error": strings.ToValidUTF8(err.Error(), "\uFFFD"), "hint": text.Visible(problem.HintOf(err)), "exit_status": problem.KindOf(err)}
		if code, _ := problem.CodeOf(err); code != "" {
			report["code"] = code
		}
		_ = a.result(report, func() {}) // standard error has the message already
	}
}

// sayf prints one line of a result. Like all that follows, it is safe for any text.
func sayf(format string, args ...any) { fmt.Println(text.Visible(fmt.Sprintf(format, args...))) }

func notef(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "passport:", text.Visible(fmt.Sprintf(format, args...)))
}

func warnf(format string, args ...any) {
	problem.Warn(os.Stderr, "passport", fmt.Sprintf(format, args...))
}

// table prints rows in aligned columns.
func table(rows [][]string) {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(w, text.Visible(cell), "\t")
		}
		fmt.Fprintln(w)
	}
	w.Flush()
	for line := range strings.Lines(b.String()) {
		fmt.Println(strings.TrimRight(line, " \n"))
	}
}

func printChecks(checks []verify.Check) {
	words := map[verify.Status]string{verify.Passed: "passed", verify.Failed: "FAILED", verify.NotChecked: "not checked"}
	var rows [][]string
	for _, c := range checks {
		rows = append(rows, []string{c.Name, words[c.Status], c.Detail})
	}
	table(rows)
}

// verdictError turns the verdict on something into an exit status.
func verdictError(v verify.Verdict, what string) error {
	switch v {
	case verify.Invalid:
		return problem.Invalidf("the %s is not valid", what)
	case verify.Unknown:
		return problem.Unknownf("nothing failed, but not all that the %s claims could be checked", what)
	}
	return nil
}
