package follow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// A search looks through a site's files for the receipts of some leaves.
type search struct {
	read    sitedata.ReadFunc
	missing []placedLeaf
	found   []entry
}

// findReceipts returns the receipt of each leaf, in the log's order, and checks no signature. A receipt
// may be absent only if a tombstone among the leaves has withdrawn its subject.
//
// It reads packs from the newest back, and stops once it has all. If some subjects are named, it first
// tries their own files, which are smaller.
func findReceipts(index *sitedata.PackIndex, read sitedata.ReadFunc, leaves []placedLeaf, subjects []string) ([]entry, error) {
	s := &search{read: read, missing: leaves}
	for _, subject := range subjects {
		if !s.lacks(merkle.SubjectHash(subject)) {
			continue
		}
		// The packs have the same receipts, so they make up for a file that is absent or out of date.
		err := s.lookIn(sitedata.ReceiptsByID.AddService, subject)
		if ledger.Unread(err) {
			return nil, unreadable(err)
		}
	}

	for age := range max(len(index.Receipts), len(index.Epochs)) {
		if err := s.lookInPacks(index, age); err != nil {
			return nil, unreadable(err)
		}
	}
	if len(s.missing) > 0 {
		leaf := s.missing[0]
		return nil, unreadable(fmt.Errorf("the site lacks receipt %s, which is leaf %d of its log", receipt.Short(leaf.ID()), leaf.index))
	}
	slices.SortFunc(s.found, func(a, b entry) int { return cmp.Compare(a.index, b.index) })
	return s.found, nil
}

// lookInPacks reads, of each kind that may have a missing receipt, the pack that has so many after it.
func (s *search) lookInPacks(index *sitedata.PackIndex, age int) error {
	lookInPack := func(add addFunc, names []string) error {
		if age >= len(names) {
			return nil
		}
		return s.lookIn(add, names[len(names)-1-age])
	}

	// A log of format 1 has no common packs, so its key events are only among the receipts.
	isInReceiptsOnly := func(leaf placedLeaf) bool { return leaf.Subject != noSubject || len(index.Common) == 0 }
	if slices.ContainsFunc(s.missing, isInReceiptsOnly) {
		if err := lookInPack(sitedata.ReceiptsByID.AddPack, index.Receipts); err != nil {
			return err
		}
	}
	if s.lacks(noSubject) {
		if err := lookInPack(sitedata.ReceiptsByID.AddPack, index.Common); err != nil {
			return err
		}
	}
	if s.lacks(noSubject) {
		return lookInPack(sitedata.ReceiptsByID.AddHeads, index.Epochs)
	}
	return nil
}

func (s *search) lacks(subject subjectHash) bool {
	return slices.ContainsFunc(s.missing, func(leaf placedLeaf) bool { return leaf.Subject == subject })
}

// An addFunc is one of the methods by which [sitedata.ReceiptsByID] reads a file.
type addFunc func(sitedata.ReceiptsByID, sitedata.ReadFunc, string) error

// lookIn takes from one file the receipts that are missing.
func (s *search) lookIn(add addFunc, name string) error {
	claimed := sitedata.ReceiptsByID{}
	if err := add(claimed, s.read, name); err != nil {
		return err
	}
	var stillMissing []placedLeaf
	withdrawnAt := map[subjectHash]int64{}
	for _, leaf := range s.missing {
		opened := receiptOf(leaf, claimed)
		if opened == nil {
			stillMissing = append(stillMissing, leaf)
			continue
		}
		s.found = append(s.found, entry{Receipt: opened, index: leaf.index})
		if opened.Type == receipt.TypeTombstone {
			withdrawnAt[leaf.Subject] = leaf.index
		}
	}
	s.missing = slices.DeleteFunc(stillMissing, func(leaf placedLeaf) bool { return leaf.index < withdrawnAt[leaf.Subject] })
	return nil
}

// receiptOf returns nil unless the receipt that is filed under a leaf's id really has that leaf.
func receiptOf(leaf placedLeaf, claimed sitedata.ReceiptsByID) *receipt.Receipt {
	data, isClaimed := claimed[leaf.ID()]
	if !isClaimed {
		return nil
	}
	opened, err := receipt.Parse(data)
	if err != nil || opened.Leaf() != leaf.Leaf {
		return nil
	}
	return opened
}
