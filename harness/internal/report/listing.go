package report

import (
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
)

// listing is a table with a row for each item. It is built column by column.
type listing[T any] struct {
	table.Table
	items  []T
	marks  func(T) []table.Mark // of a whole row; may be nil
	marked int                  // the column that gets them
}

func list[T any](r *report, title string, items []T) *listing[T] {
	return &listing[T]{Table: table.Table{Title: title, Simulated: r.Simulated()}, items: items}
}

// listByPoint starts each row with the values and the marks of the item's point.
func listByPoint[T any](r *report, title string, items []T, pointOf func(T) int) *listing[T] {
	t := list(r, title, items)
	t.marks, t.marked = func(item T) []table.Mark { return r.marks(pointOf(item)) }, max(len(r.Keys)-1, 0)
	for k, key := range r.Keys {
		heading := withUnit(keyLabel(key, r.Keys), key, r.Points[0].Values[k])
		t.add(table.Column{Head: heading, Key: true}, func(item T) table.Cell {
			value := r.Points[pointOf(item)].Values[k]
			if study.IsUncut(key, value) {
				return table.Cell{Value: study.WholeTake, Field: value}
			}
			return words(value)
		})
	}
	return t
}

func (r *report) listPoints(title string, points []int) *listing[int] {
	return listByPoint(r, title, points, func(point int) int { return point })
}

func (t *listing[T]) add(column table.Column, cell func(T) table.Cell) {
	column.Cells = slice.Map(t.items, cell)
	if t.marks != nil && len(t.Columns) == t.marked {
		for i, item := range t.items {
			column.Cells[i].Marks = append(t.marks(item), column.Cells[i].Marks...)
		}
	}
	t.Columns = append(t.Columns, column)
}

// addIfAny leaves out a column in which no cell has a value.
func (t *listing[T]) addIfAny(column table.Column, cell func(T) table.Cell) {
	if slices.ContainsFunc(t.items, func(item T) bool { return cell(item).Value != "" }) {
		t.add(column, cell)
	}
}

// text is addIfAny for cells that are only text.
func (t *listing[T]) text(column table.Column, value func(T) string) {
	t.addIfAny(column, func(item T) table.Cell { return words(value(item)) })
}

// exhibit is nil for a table that has nothing but its keys.
func (t *listing[T]) exhibit(name string) *exhibit {
	if len(t.items) == 0 || !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return !c.Key }) {
		return nil
	}
	return &exhibit{Name: name, Table: &t.Table}
}

func keys(head string) table.Column { return table.Column{Head: head, Key: true} }

func numbers(head string) table.Column { return table.Column{Head: head, Kind: table.Numbers} }

// beside is a column of numbers that belongs to the one before.
func beside(head, note string) table.Column {
	return table.Column{Head: head, Note: note, Kind: table.Numbers, Tied: true}
}

func intervals(head string) table.Column {
	return table.Column{Head: head, Note: "Brackets hold 95 % confidence intervals.", Kind: table.Intervals}
}
