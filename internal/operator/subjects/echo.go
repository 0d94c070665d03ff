package subjects

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/workspace"
)

var (
	// allowEchoStart matches the setting allow_echo, up to its first item.
	allowEchoStart = regexp.MustCompile(`(?m)^[ \t]*["']?allow_echo["']?[ \t]*=[ \t]*\[`)
	// firstSetting matches the start of a line that is neither blank nor a comment.
	firstSetting = regexp.MustCompile(`(?m)^[ \t]*[^#\s]`)
)

// AllowEcho lets a registered service repeat the values of some more variables, and commits that. It
// edits the text of the settings, so that the operator's comments stay.
func AllowEcho(ctx context.Context, w *workspace.Workspace, slug string, variables []string) error {
	if err := checkUsableSlug(w, slug); err != nil {
		return err
	}
	name := content.SubjectFile(slug)
	if !w.Exists(name) {
		return ErrUnknown(slug)
	}
	settings, err := content.ReadSettings(w.FS(), slug)
	if err != nil {
		return err
	}
	if settings.Kind != kind.Service {
		return problem.Usagef("--allow-echo is for a service, and %s is not one", slug)
	}
	file, err := text.ReadFS(w.FS(), name, 2*maxSettingsSize)
	if err != nil {
		return err
	}

	for _, variable := range variables {
		if err := target.CheckEnv(variable); err != nil {
			return problem.Usagef("--allow-echo: %w", err)
		}
		if !slices.Contains(settings.AllowEcho, variable) {
			file = withAllowedEcho(file, variable, len(settings.AllowEcho) > 0)
			settings.AllowEcho = append(settings.AllowEcho, variable)
		}
	}
	if err := w.WriteFile(name, file); err != nil {
		return err
	}
	return w.Commit(ctx, "Let "+slug+" repeat a hidden value", name)
}

// withAllowedEcho returns valid settings with one more variable in allow_echo.
func withAllowedEcho(file []byte, variable string, hasOthers bool) []byte {
	item := strconv.Quote(variable)
	list := allowEchoStart.FindIndex(file)
	if list == nil {
		line := "allow_echo = [" + item + "]\n"
		return slices.Insert(file, firstSetting.FindIndex(file)[0], []byte(line)...)
	}
	if hasOthers {
		item += ", "
	}
	return slices.Insert(file, list[1], []byte(item)...)
}
