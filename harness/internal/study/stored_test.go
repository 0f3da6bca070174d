package study

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

// The manual is the format's specification, so a field cannot be stored, or renamed, without it.
func TestTheManualNamesEveryObservation(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/other-tools.md")
	if err != nil {
		t.Fatal(err)
	}
	_, format, _ := strings.Cut(string(manual), "### The results folder")
	var visit func(kind reflect.Type)
	visit = func(kind reflect.Type) {
		switch {
		case kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice:
			visit(kind.Elem())
		case kind.Kind() == reflect.Struct:
			for field := range kind.Fields() {
				name := field.Tag.Get("stored")
				if name == "-" || !field.IsExported() {
					continue
				}
				if name == "" || !strings.Contains(format, "`"+name+"`") {
					t.Errorf("%v.%s is stored as %q, which docs/other-tools.md does not name", kind, field.Name, name)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[Result]())
}
