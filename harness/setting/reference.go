package setting

import (
	"fmt"
	"reflect"
	"strings"

	"earmark/harness/internal/base/slice"
)

// Reference describes the settings T in Markdown, with a table for each section.
func Reference[T any]() string {
	r := reference{homes: map[reflect.Type]string{}, told: map[string]bool{}}
	r.section(reflect.TypeFor[T](), "")
	return r.String()
}

type reference struct {
	strings.Builder
	homes map[reflect.Type]string // the key under which each section is described
	told  map[string]bool         // the keys of embedded structs that have been explained, with their tags
}

func (r *reference) section(t reflect.Type, key string) {
	if key != "" {
		fmt.Fprintf(r, "\n## `%s`\n", key)
	}
	r.table(key, []variant{{name: "Default", defaults: defaultsOf(t).Addr()}})
	for _, f := range fieldsOf(t) {
		if shapeOf(f.Type) == choice {
			r.variants(key, f)
		}
	}
	r.subsections(t, key)
}

func (r *reference) subsections(t reflect.Type, key string) {
	for _, f := range fieldsOf(t) {
		if inner := heldType(f.Type); r.homes[inner] == join(key, f.key) {
			r.section(inner, join(key, f.key))
		}
	}
}

// variants gives the variants of one type a table in common, with a column of defaults for each.
func (r *reference) variants(key string, f field) {
	for _, alike := range slice.GroupBy(f.variants(), func(v variant) reflect.Type { return v.defaults.Type() }) {
		var names, help []string
		for _, v := range alike {
			names, help = append(names, v.name), append(help, fmt.Sprintf("- `%s`: %s\n", v.name, v.help))
		}
		if len(alike) == 1 {
			help, alike[0].name = []string{alike[0].help + "\n"}, "Default"
		}
		fmt.Fprintf(r, "\n### `%s: %s`\n\n%s", f.key, strings.Join(names, "`, `"), strings.Join(help, ""))
		r.table(key, alike)
		r.subsections(alike[0].defaults.Type().Elem(), key)
	}
}

func (r *reference) table(key string, columns []variant) {
	fields := fieldsOf(columns[0].defaults.Type().Elem())
	if len(fields) == 0 {
		return
	}
	head := []string{"Key", "Values"}
	for _, column := range columns {
		head = append(head, column.name)
	}
	fmt.Fprintf(r, "\n| %s | Meaning |\n%s|\n", strings.Join(head, " | "), strings.Repeat("|---", len(head)+1))
	for _, f := range fields {
		cells := []string{"`" + f.key + "`", r.values(f.Type, f, join(key, f.key))}
		for _, column := range columns {
			cell := ""
			if value := defaultOf(column.defaults.Elem(), f); value != nil {
				cell = "`" + value.String() + "`"
			} else if f.required() {
				cell = "required"
			}
			cells = append(cells, cell)
		}
		help := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace(f.Tag.Get("help"))
		if id := key + string(f.Tag); r.told[id] {
			help = "As above."
		} else {
			r.told[id] = len(f.Index) > 1
		}
		fmt.Fprintf(r, "| %s | %s |\n", strings.Join(cells, " | "), help)
	}
}

var kindNames = map[reflect.Kind]string{
	reflect.Bool: "`true`, `false`", reflect.Int: "whole number", reflect.Int64: "time", reflect.Float64: "number",
}

func (r *reference) values(t reflect.Type, f field, key string) string {
	switch shapeOf(t) {
	case raw:
		return "any YAML"
	case optional, patch:
		return r.values(innerType(t), f, key)
	case list:
		return "list of: " + r.values(t.Elem(), f, key)
	case named:
		return "map of: " + r.values(innerType(t), f, key)
	case section:
		if r.homes[t] == "" {
			r.homes[t] = key
		}
		return fmt.Sprintf("[`%s`](#%s)", r.homes[t], strings.ReplaceAll(r.homes[t], ".", ""))
	}
	if words := f.oneOf(); len(words) > 0 {
		return "`" + strings.Join(words, "`, `") + "`"
	}
	kind := kindNames[t.Kind()]
	switch {
	case t == pathType:
		kind = "path"
	case kind == "" || isText(t):
		kind = "text"
	}
	for _, bound := range [][2]string{{"min", " from "}, {"max", " to "}, {"unit", " "}} {
		if text := f.Tag.Get(bound[0]); text != "" {
			kind += bound[1] + text
		}
	}
	return kind
}
