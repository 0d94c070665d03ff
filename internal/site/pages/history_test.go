package pages

import (
	"slices"
	"testing"
)

func TestHistoryKeepsItsNewestRows(t *testing.T) {
	for count, want := range map[int][]int{1: {1}, 50: {50}, 51: {1, 50}, 100: {50, 50}, 101: {50, 1, 50}} {
		rows := make([]historyRow, count)
		for i := range rows {
			rows[i].Repeats = i // This numbers the rows.
		}
		var sizes []int
		next := 0
		for _, page := range paginateHistory(rows) {
			sizes = append(sizes, len(page.Rows))
			for _, row := range slices.Backward(page.Rows) {
				if row.Repeats != next {
					t.Fatalf("of %d rows, row %d is where row %d belongs", count, row.Repeats, next)
				}
				next++
			}
		}
		if !slices.Equal(sizes, want) {
			t.Errorf("%d rows make pages of %v, want %v", count, sizes, want)
		}
	}
}
