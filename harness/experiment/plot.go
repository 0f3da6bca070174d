package experiment

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"earmark/harness/setting"
)

// Plot says how the report's figures are drawn.
type Plot struct {
	X           string `key:"x" help:"The sweep key along the x axis of the sweep's figure. By default, earmark chooses one."`
	Lines       string `key:"lines" help:"The sweep key that has one line for each value."`
	Panels      string `key:"panels" help:"The sweep key that has one panel for each value."`
	Leaderboard bool   `key:"leaderboard" help:"Ranks the points, best first, in the headline table and the sweep's figure."`
	Detail      Among  `key:"detail" help:"The sweep point for tables and figures that show only one, as swept keys and their values."`
	Pseudonyms  bool   `key:"pseudonyms" help:"Calls the users P1, P2 and so on in the report, tables and figures, and leaves out paths."`
	Look
	Figures setting.Map[Drawing] `key:"figures" help:"Settings for single figures, under their names, such as det."`
}

// Look is what can be set for all figures at once, or for one.
type Look struct {
	Width      Length   `key:"width" help:"The width of a figure, such as 8.5cm or 3.3in. By default, it is 3.25in or 6.5in."`
	Height     Length   `key:"height" help:"The height of a figure with its legend. By default, it depends on the content."`
	FontSize   float64  `key:"font_size" unit:"pt" min:"4" max:"40" help:"The size of titles and axis labels; by default 8.5. Ticks and legends are about a sixth smaller."`
	Font       string   `key:"font" oneof:"sans serif" help:"The typeface: sans is like Arial, and serif like Times. By default, it is sans."`
	Colours    []Colour `key:"colours" help:"The colours of the lines, in order, such as [black, red, 0072B2]. They repeat if there are more lines."`
	Legend     string   `key:"legend" oneof:"below none top-left top-right bottom-left bottom-right" help:"Where the legend stands. By default, it is below the panels."`
	Optimistic string   `key:"optimistic" oneof:"corner caption" help:"Where a figure says that its results are optimistic. By default, it is in the corner. With caption, say it in your own caption."`
	Band       *bool    `key:"band" help:"Shades the 95 % confidence interval around each ROC and DET curve."`
	Points     []Among  `key:"points" help:"The sweep points to show, as swept keys and their values, or a list of such choices. {} is all."`
}

// Drawing is the settings of one figure.
type Drawing struct {
	Look
	Title        *string             `key:"title" help:"The title above the figure. \"\" leaves a figure of one panel without a title."`
	PanelTitles  []string            `key:"panel_titles" help:"Replace the titles of the panels, in order."`
	LegendTitle  *string             `key:"legend_title" help:"The title of the legend."`
	LegendLabels setting.Map[string] `key:"legend_labels" help:"New texts for entries of the legend, as in {50ms: Short}. \"\" removes an entry."`
	XLabel       *string             `key:"x_label" help:"The label of the horizontal axis."`
	YLabel       *string             `key:"y_label" help:"The label of the vertical axis."`
	XLimits      []Limit             `key:"x_limits" help:"The two ends of the horizontal axis, in the numbers that it shows: [0, 20] for 0 to 20 %. Times may have units, as in [40ms, 1s]."`
	YLimits      []Limit             `key:"y_limits" help:"The two ends of the vertical axis."`
}

// SweepOf and a metric's name make the name of the figure that shows that metric alone.
const SweepOf = "sweep-"

// figureNames are those of all the figures that a report can have, but for sweep-METRIC.
var figureNames = []string{
	"roc-open-set", "roc", "det", "scores", "cmc", "confusion", "map", "psd", "psd-sessions", "responses",
	"bands", "take", "presses", "timing-errors", "importance", "importance-groups", "lag", "sweep",
}

// For returns the settings of a figure, with those of all figures where it has none of its own.
func (p Plot) For(figure string) Drawing {
	var d Drawing
	for _, entry := range p.Figures {
		if entry.Name == figure {
			d = entry.Value
		}
	}
	d.Width, d.Height, d.FontSize = cmp.Or(d.Width, p.Width), cmp.Or(d.Height, p.Height), cmp.Or(d.FontSize, p.FontSize)
	d.Font, d.Legend = cmp.Or(d.Font, p.Font), cmp.Or(d.Legend, p.Legend)
	d.Optimistic, d.Band = cmp.Or(d.Optimistic, p.Optimistic), cmp.Or(d.Band, p.Band)
	if d.Colours == nil {
		d.Colours = p.Colours
	}
	if d.Points == nil {
		d.Points = p.Points
	}
	return d
}

// Check refuses an unknown figure, and limits that make no axis.
func (p Plot) Check() error {
	var problems []error
	for _, figure := range p.Figures {
		refuse := func(key, message string) {
			problems = append(problems, setting.Errorf("figures."+figure.Name+key, "%s", message))
		}
		if !slices.Contains(figureNames, figure.Name) && !strings.HasPrefix(figure.Name, SweepOf) {
			refuse("", "no figure has this name; "+setting.Suggest(figure.Name, append(figureNames, SweepOf+"METRIC")))
		}
		for axis, limits := range [][]Limit{figure.Value.XLimits, figure.Value.YLimits} {
			switch key := []string{".x_limits", ".y_limits"}[axis]; {
			case limits == nil:
			case len(limits) != 2 || limits[0].Number >= limits[1].Number:
				refuse(key, "expected the lower end and then the higher, such as [1, 20]")
			case figure.Name == "det" && (limits[0].Number <= 0 || limits[1].Number >= 100):
				refuse(key, "a DET's axis has no place for 0 or 100 %; give ends between them, such as [0.1, 40]")
			}
		}
	}
	return errors.Join(problems...)
}

// Among picks the sweep points that have, for each of its keys, one of that key's values.
type Among = setting.Map[[]string]

// Picks reports whether any of the choices picks the point with these keys and values.
func Picks(choices []Among, keys, values []string) bool {
	differs := func(wanted setting.Entry[[]string]) bool {
		key := slices.Index(keys, wanted.Name)
		same := func(value string) bool { return setting.SameValue(value, values[key]) }
		return key >= 0 && !slices.ContainsFunc(wanted.Value, same)
	}
	return slices.ContainsFunc(choices, func(among Among) bool { return !slices.ContainsFunc(among, differs) })
}

// checkPlot holds the plot's keys and values to the sweep. One that --set has narrowed away is no mistake.
func (r references) checkPlot(plot *Plot) {
	for role, key := range map[string]*string{"x": &plot.X, "lines": &plot.Lines, "panels": &plot.Panels} {
		if *key != "" && r.axis(r.root.Get("plot", role), "plot."+role) == nil {
			*key, r.root = "", r.root.With([]string{"plot", role}, nil, setting.Position{})
		}
	}
	paths := [][]string{{"plot", "detail"}, {"plot", "points"}}
	for _, figure := range plot.Figures {
		paths = append(paths, []string{"plot", "figures", figure.Name, "points"})
	}
	for _, path := range paths {
		stands := true
		for _, among := range r.root.Get(path...).Items() {
			for i, key := range among.Keys {
				for _, value := range among.Values[i].Items() {
					where := &setting.Node{Keys: []*setting.Node{key}, Values: []*setting.Node{value}}
					selected := value.Text == "selected" && r.root.Get("select") != nil
					stands = (selected || r.stands(where, strings.Join(path, "."))) && stands
				}
			}
		}
		if !stands { // so that run.json can be read again
			r.root = r.root.With(path, nil, setting.Position{})
		}
	}
}

// Length is a figure's width or height in points, of which an inch has 72. It is 0 where it is not set.
type Length float64

// UnmarshalText reads a length with its unit.
func (l *Length) UnmarshalText(text []byte) error {
	const inch = 72
	for unit, points := range map[string]float64{"in": inch, "cm": inch / 2.54, "mm": inch / 25.4, "pt": 1} {
		digits, found := strings.CutSuffix(string(text), unit)
		number, err := setting.ParseNumber(digits)
		if found && err == nil && number*points >= inch && number*points <= 30*inch {
			*l = Length(number * points)
			return nil
		}
	}
	return fmt.Errorf("%q is not a length from 1in to 30in with its unit, such as 8.5cm, 85mm, 3.3in or 240pt", text)
}

// MarshalText writes the length in points.
func (l Length) MarshalText() ([]byte, error) {
	return []byte(strconv.FormatFloat(float64(l), 'g', -1, 64) + "pt"), nil
}

// Limit is one end of an axis.
type Limit struct {
	Number float64
	IsTime bool // it was given with a unit, and Number is in seconds
}

// UnmarshalText reads a number or a time. Axes show per cent, so 20% is 20.
func (l *Limit) UnmarshalText(text []byte) error {
	if number, err := setting.ParseNumber(strings.TrimSuffix(string(text), "%")); err == nil {
		*l = Limit{Number: number}
		return nil
	}
	duration, err := setting.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf("%q is neither a number nor a time such as 40ms", text)
	}
	*l = Limit{duration.Seconds(), true}
	return nil
}

// MarshalText writes a time in seconds.
func (l Limit) MarshalText() ([]byte, error) {
	text := strconv.FormatFloat(l.Number, 'f', -1, 64)
	if l.IsTime {
		text += "s"
	}
	return []byte(text), nil
}

// Colour is an opaque colour.
type Colour color.NRGBA

// UnmarshalText reads a name that CSS knows, or six hexadecimal digits.
func (c *Colour) UnmarshalText(text []byte) error {
	if named, found := colornames.Map[strings.ToLower(string(text))]; found {
		*c = Colour(named)
		return nil
	}
	rgb, err := hex.DecodeString(strings.TrimPrefix(string(text), "#"))
	if err != nil || len(rgb) != 3 {
		return fmt.Errorf("%q is not a colour; give a name such as black or red, or digits such as 0072B2", text)
	}
	*c = Colour{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xFF}
	return nil
}

// MarshalText writes the digits.
func (c Colour) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02X%02X%02X", c.R, c.G, c.B), nil
}
