package setting_test

import (
	"fmt"
	"time"

	"earmark/harness/setting"
)

type filter struct {
	Order  int           `key:"order" default:"4" min:"1" max:"16" help:"How steep the filter is."`
	Warmup time.Duration `key:"warmup" default:"10ms" help:"How much of its output to drop."`
	Taps   setting.Path  `key:"taps" help:"A file of coefficients."`
}

// One declaration gives a setting its default, its bounds and its messages.
func Example() {
	file := setting.Source{Name: "study.yaml"}
	settings, _ := setting.Read[filter]("order: 8", file)
	fmt.Println(settings.Order, settings.Warmup)

	_, err := setting.Read[filter]("order: 20\nwarmpu: 1s", file)
	fmt.Println(err)
	// Output:
	// 8 10ms
	// study.yaml:1:8: order: 20 is above the most allowed, 16
	// study.yaml:2:1: unknown key "warmpu"; did you mean "warmup"?
}

func ExamplePaths() {
	settings := setting.New[filter]()
	settings.Taps = "lowpass.txt"
	fmt.Println(setting.Paths(settings))
	// Output: [lowpass.txt]
}
