package setting

import "reflect"

// Paths lists every [Path] that is set anywhere in a struct of settings, in the order of its fields.
// Whatever caches a result must key it by the content of these files.
func Paths[T any](settings T) []Path {
	return appendPaths(nil, reflect.ValueOf(settings))
}

func appendPaths(paths []Path, v reflect.Value) []Path {
	if !v.IsValid() || v.IsZero() {
		return paths
	}
	switch shapeOf(v.Type()) {
	case scalar:
		if v.Type() == pathType {
			return append(paths, Path(v.String()))
		}
	case optional:
		return appendPaths(paths, v.Elem())
	case choice:
		return appendPaths(paths, v.FieldByName("Value").Elem())
	case patch:
		return appendPaths(paths, v.FieldByName("Value"))
	case list:
		for i := range v.Len() {
			paths = appendPaths(paths, v.Index(i))
		}
	case named:
		for i := range v.Len() {
			paths = appendPaths(paths, v.Index(i).FieldByName("Value"))
		}
	case section:
		for _, f := range fieldsOf(v.Type()) {
			paths = appendPaths(paths, v.FieldByIndex(f.Index))
		}
	}
	return paths
}
