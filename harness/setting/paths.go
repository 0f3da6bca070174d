package setting

import "reflect"

// Paths lists every [Path] that is set anywhere in a struct of settings, in the order of its fields.
// Whatever caches a result must key it by the content of these files.
func Paths[T any](settings T) (paths []Path) {
	walk(reflect.ValueOf(settings), pathType, func(v reflect.Value) { paths = append(paths, Path(v.String())) })
	return paths
}

// Each calls visit for every value of type V that is set anywhere in a struct of settings, and lets it change them.
func Each[T, V any](settings *T, visit func(*V)) {
	walk(reflect.ValueOf(settings).Elem(), reflect.TypeFor[V](), func(v reflect.Value) {
		visit(v.Addr().Interface().(*V))
	})
}

func walk(v reflect.Value, wanted reflect.Type, visit func(reflect.Value)) {
	if !v.IsValid() || v.IsZero() {
		return
	}
	if v.Type() == wanted {
		visit(v)
		return
	}
	switch shapeOf(v.Type()) {
	case optional:
		walk(v.Elem(), wanted, visit)
	case choice:
		walk(v.FieldByName("Value").Elem(), wanted, visit)
	case patch:
		walk(v.FieldByName("Value"), wanted, visit)
	case list:
		for i := range v.Len() {
			walk(v.Index(i), wanted, visit)
		}
	case named:
		for i := range v.Len() {
			walk(v.Index(i).FieldByName("Value"), wanted, visit)
		}
	case section:
		for _, f := range fieldsOf(v.Type()) {
			walk(v.FieldByIndex(f.Index), wanted, visit)
		}
	}
}
