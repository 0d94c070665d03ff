package sitedata

// This file reads single files of a log, for a follower who needs only the newest. It checks no receipt.

import (
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
)

// ReceiptsByID holds receipts' files under the ids that a site claims for them.
type ReceiptsByID map[string]json.RawMessage

// AddPack adds the receipts of a pack of receipts, or of a common pack. The name is as in a [PackIndex].
func (found ReceiptsByID) AddPack(read ReadFunc, name string) error {
	elements, err := readPack[commonReceipt](read, LogDir+"/"+name)
	if err != nil {
		return err
	}
	for _, element := range elements {
		found[element.ID] = element.Receipt
	}
	return nil
}

// AddHeads adds the heads in a pack of epochs.
func (found ReceiptsByID) AddHeads(read ReadFunc, name string) error {
	epochs, err := readPack[packedEpoch](read, LogDir+"/"+name)
	if err != nil {
		return err
	}
	for _, epoch := range epochs {
		if epoch.Head != nil && len(epoch.Leaves) > 0 {
			lastLeaf := epoch.Leaves[len(epoch.Leaves)-1]
			found[lastLeaf.ID()] = canon.Encode(epoch.Head)
		}
	}
	return nil
}

// AddService adds the receipts in a service's [ReceiptsFile].
func (found ReceiptsByID) AddService(read ReadFunc, slug string) error {
	file, err := ReadReceipts(read, slug)
	if err != nil {
		return err
	}
	for _, element := range file.Receipts {
		found[element.ID] = element.Receipt
	}
	return nil
}
