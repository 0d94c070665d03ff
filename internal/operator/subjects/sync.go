package subjects

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/mcpregistry"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/workspace"
)

// A syncer applies the listing of one selection to the subjects. It acts only on what an entry says, so an
// entry that is missing from the listing changes nothing.
//
// It writes a subject's file before its record. If it is killed in between, the next finds a file that is
// just what it would write, and completes the record.
type syncer struct {
	w         *workspace.Workspace
	selection content.Selection

	bySlug  map[string]*importRecord
	byEntry map[string]*importRecord
	// holders has, by the hash of an address, the subjects that are observed there, and those that were
	// until the operator removed them.
	holders map[string][]string
	// taken has the names of the entries that count towards the limit.
	taken map[string]bool

	results []SyncResult
}

// An importState is what has become of an imported subject.
type importState int

const (
	asWritten importState = iota
	edited
	removed
	withdrawn
	stopped
)

// A candidate is a usable remote or package, and the subject that it would be.
type candidate struct {
	name string
	mcpregistry.Offer
	// entry and address are as in an [importRecord].
	entry, address string
	file           []byte
}

func newSyncer(w *workspace.Workspace, selection content.Selection) (*syncer, error) {
	records, err := readImportRecords(w)
	if err != nil {
		return nil, err
	}
	slugs, _, err := content.SubjectFolders(w.FS())
	if err != nil {
		return nil, err
	}
	s := &syncer{
		w:         w,
		selection: selection,
		bySlug:    map[string]*importRecord{},
		byEntry:   map[string]*importRecord{},
		holders:   map[string][]string{},
		taken:     map[string]bool{},
	}
	for _, subject := range slugs {
		// A run reports a subject that cannot be read.
		if settings, err := content.ReadSettings(w.FS(), subject); err == nil {
			s.hold(addressHash(settings.Source), subject)
		}
	}
	for _, record := range records {
		s.bySlug[record.slug] = record
		s.byEntry[record.Entry] = record
		if s.stateOf(record) != stopped {
			s.hold(record.Address, record.slug)
		}
	}
	return s, nil
}

func addressHash(source target.Source) string {
	return canon.Hash([]byte(mcpregistry.Address(source)))
}

// entryHash has the registry's URL in it, since another registry may give the same name to someone else.
func (s *syncer) entryHash(name string, channel mcpregistry.Channel) string {
	return canon.Hash([]byte(s.selection.URL + " " + string(channel) + " " + name))
}

func (s *syncer) hold(address, subject string) {
	s.holders[address] = append(s.holders[address], subject)
}

func (s *syncer) release(address, subject string) {
	s.holders[address] = slices.DeleteFunc(s.holders[address], func(holder string) bool { return holder == subject })
}

// settingsHash returns "" if the subject's file cannot be read. Line ends and a byte order mark do not count.
func (s *syncer) settingsHash(subject string) string {
	file, err := text.ReadFS(s.w.FS(), content.SubjectFile(subject), maxSettingsSize)
	if err != nil {
		return ""
	}
	return canon.Hash(file)
}

func (s *syncer) stateOf(record *importRecord) importState {
	hasFolder := s.w.Exists(content.SubjectDir(record.slug))
	switch {
	case s.w.Ledger.Withdrawn(record.slug):
		return withdrawn
	case !hasFolder && record.Stopped:
		return stopped
	case !hasFolder:
		return removed
	case record.Settings != "" && s.settingsHash(record.slug) == record.Settings:
		return asWritten
	default:
		return edited
	}
}

// apply stops subjects first and adds them last, so that an address which one entry gives up is free for
// another.
func (s *syncer) apply(ctx context.Context, entries []mcpregistry.Entry) error {
	var candidates []*candidate
	for _, entry := range entries {
		if entry.Deleted {
			if err := s.stopEntry(ctx, entry); err != nil {
				return err
			}
			continue
		}
		if s.isObserved(entry.Name) {
			s.taken[entry.Name] = true
		}
		candidates = append(candidates, s.candidatesOf(entry)...)
	}

	var fresh []*candidate
	for _, c := range candidates {
		record := s.byEntry[c.entry]
		if record == nil {
			fresh = append(fresh, c)
			continue
		}
		if err := s.update(c, record); err != nil {
			return err
		}
	}
	return s.addAll(fresh)
}

// isObserved reports whether any subject of an entry has a folder.
func (s *syncer) isObserved(name string) bool {
	return slices.ContainsFunc(s.recordsOf(name), func(record *importRecord) bool {
		return s.w.Exists(content.SubjectDir(record.slug))
	})
}

func (s *syncer) recordsOf(name string) []*importRecord {
	var records []*importRecord
	for _, channel := range mcpregistry.Channels {
		if record := s.byEntry[s.entryHash(name, channel)]; record != nil {
			records = append(records, record)
		}
	}
	return records
}

// candidatesOf reports what cannot be used of an entry, and returns the rest.
func (s *syncer) candidatesOf(entry mcpregistry.Entry) []*candidate {
	if entry.Skipped != "" {
		s.skipf(entry.Name, "", "%s", entry.Skipped)
	}
	var candidates []*candidate
	for _, offer := range entry.Offers {
		if offer.Skipped != "" {
			s.skipf(entry.Name, "", "%s", offer.Skipped)
			continue
		}
		settings := &content.Subject{Kind: kind.Service, Source: offer.Source}
		file := fmt.Appendf(nil, "# From the entry %s of %s. Once this file is edited, it is no longer kept in step.\n%s",
			entry.Name, s.selection.URL, settings.Encode())
		if len(file) > maxSettingsSize || !content.FitsTOML(file) {
			s.skipf(entry.Name, "", "its settings are too large to store")
			continue
		}
		candidates = append(candidates, &candidate{
			name:    entry.Name,
			Offer:   offer,
			entry:   s.entryHash(entry.Name, offer.Channel),
			address: addressHash(offer.Source),
			file:    file,
		})
	}
	return candidates
}

func (s *syncer) skipf(name, subject, format string, args ...any) {
	s.results = append(s.results, SyncResult{Name: name, Subject: subject, Action: Skipped, Skipped: fmt.Sprintf(format, args...)})
}

func (c *candidate) target() string {
	return cmp.Or(c.Source.Package, c.Source.URL)
}

// stopEntry removes the folders of a deleted entry's subjects. It does so even if they were edited, since a
// deletion often means malware.
func (s *syncer) stopEntry(ctx context.Context, entry mcpregistry.Entry) error {
	reported := len(s.results)
	for _, record := range s.recordsOf(entry.Name) {
		state := s.stateOf(record)
		// If a stopped subject has a folder, the operator has put that back.
		if record.Stopped || state != asWritten && state != edited {
			continue
		}
		if err := s.stop(ctx, entry.Name, record, state); err != nil {
			return err
		}
	}
	if len(s.results) == reported {
		s.skipf(entry.Name, "", "%s", entry.Skipped)
	}
	return nil
}

func (s *syncer) stop(ctx context.Context, name string, record *importRecord, state importState) error {
	dir := content.SubjectDir(record.slug)
	changes, err := s.w.Repo.Uncommitted(ctx, dir)
	if err != nil {
		return err
	}
	isVisible := func(change git.Change) bool { return !strings.HasPrefix(path.Base(change.Path), ".") }
	if slices.ContainsFunc(changes, isVisible) {
		s.w.Warnf("the entry of %s is deleted, but %s has uncommitted changes, so it is still observed; commit or remove them",
			record.slug, dir)
		return nil
	}

	if err := s.w.Root.RemoveAll(dir); err != nil {
		return err
	}
	record.Stopped = true
	if state == edited {
		record.Settings = ""
	}
	s.release(record.Address, record.slug)
	s.results = append(s.results, SyncResult{Name: name, Subject: record.slug, Action: Stopped})
	return record.write(s.w)
}

// update brings a subject in step with its entry, unless the operator has had a hand in it.
func (s *syncer) update(c *candidate, record *importRecord) error {
	state := s.stateOf(record)
	wanted := canon.Hash(c.file)
	isInStep := s.settingsHash(record.slug) == wanted
	switch {
	case state == withdrawn:
		s.skipf(c.name, record.slug, "%s was withdrawn", record.slug)
	case state == removed, state == stopped && record.Settings == "":
		s.skipf(c.name, record.slug, "%s was removed; deleting %s lets it come back", record.slug, recordFile(record.slug))
	case isInStep && record.Settings == wanted && !record.Stopped:
		s.results = append(s.results, SyncResult{Name: c.name, Subject: record.slug, Action: Unchanged, Target: c.target()})
	case state == edited && !isInStep:
		s.skipf(c.name, record.slug, "%s was edited, so it is left as it is", record.slug)
	case state == stopped && s.isFull(c.name):
		s.skipf(c.name, record.slug, "the selection has reached its limit")
	case state == stopped:
		return s.write(c, record, Added)
	default:
		return s.write(c, record, Updated)
	}
	return nil
}

func (s *syncer) isFull(name string) bool {
	return !s.taken[name] && len(s.taken) >= s.selection.MaxEntries()
}

// addAll registers new subjects up to the limit. Anyone can list another's URL, so the entry whose namespace
// is the domain of a shared URL comes before the first that has it.
func (s *syncer) addAll(candidates []*candidate) error {
	owners := map[string]*candidate{}
	for _, c := range candidates {
		if owners[c.address] == nil && ownsHost(c.name, c.Source.Target().Hostname) {
			owners[c.address] = c
		}
	}

	hasLeftOut := false
	tried := map[*candidate]bool{}
	for _, listed := range candidates {
		for _, c := range []*candidate{owners[listed.address], listed} {
			if c == nil || tried[c] {
				continue
			}
			tried[c] = true
			if s.isFull(c.name) {
				hasLeftOut = true
				continue
			}
			if err := s.add(c); err != nil {
				return err
			}
		}
	}
	if hasLeftOut {
		s.w.Warnf("%s: the limit of %d is reached, so further entries are left out", s.selection.URL, s.selection.MaxEntries())
	}
	return nil
}

func (s *syncer) add(c *candidate) error {
	subject := entrySlug(c.name, c.Channel)
	if s.bySlug[subject] != nil {
		subject = spareSlug(c.name, c.Channel, c.entry)
	}
	isAnothers := s.w.Exists(content.SubjectDir(subject)) && s.settingsHash(subject) != canon.Hash(c.file)
	switch {
	case s.w.Ledger.Withdrawn(subject):
		s.skipf(c.name, subject, "%s was withdrawn", subject)
	case isAnothers || s.bySlug[subject] != nil || !s.mayContinue(subject, c):
		s.skipf(c.name, "", "its slug %s is another subject's", subject)
	default:
		return s.write(c, &importRecord{slug: subject}, Added)
	}
	return nil
}

// mayContinue reports whether a slug has no receipts, or has some of the same address.
func (s *syncer) mayContinue(subject string, c *candidate) bool {
	return !s.w.Ledger.Has(subject) || len(history.OfTarget(s.w.Ledger, subject, c.Source.Target())) > 0
}

// write stores a subject and its record, unless its address is another subject's.
func (s *syncer) write(c *candidate, record *importRecord, action SyncAction) error {
	isMoving := record.Address != c.address || record.Stopped
	for _, holder := range s.holders[c.address] {
		if isMoving && holder != record.slug {
			s.skipf(c.name, "", "%s belongs to the subject %s", c.target(), holder)
			return nil
		}
	}
	if err := s.w.WriteFile(content.SubjectFile(record.slug), c.file); err != nil {
		return err
	}

	s.release(record.Address, record.slug)
	s.hold(c.address, record.slug)
	*record = importRecord{slug: record.slug, Entry: c.entry, Address: c.address, Settings: canon.Hash(c.file)}
	s.bySlug[record.slug] = record
	s.byEntry[record.Entry] = record
	s.taken[c.name] = true
	s.results = append(s.results, SyncResult{Name: c.name, Subject: record.slug, Action: action, Target: c.target()})
	return record.write(s.w)
}
