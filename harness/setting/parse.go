package setting

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"earmark/harness/internal/base/lfs"
)

// Limits on one YAML document.
const (
	MaxBytes = 1 << 20
	MaxDepth = 32
	MaxNodes = 100_000 // after aliases are expanded
)

// Parse reads one YAML document and expands its aliases and merges. The tree is
// nil only if the problems leave nothing to check further.
func Parse(text []byte, source Source) (*Node, Problems) {
	return parse(text, parser{source: source, hasLines: true})
}

// ParseFlag is [Parse] for a value from the command line, where lines mean nothing.
func ParseFlag(text string, source Source) (*Node, Problems) {
	if barePattern.MatchString(text) { // YAML would need quotes around it, but the shell has removed them
		return Text(text, Position{Source: source}), nil
	}
	return parse([]byte(text), parser{source: source})
}

func parse(text []byte, p parser) (*Node, Problems) {
	start := p.at(1, 1)
	if len(text) > MaxBytes {
		p.Add(start, "larger than the limit of %d KB", MaxBytes>>10)
		return nil, p.Problems
	}
	if lfs.IsPointer(text) {
		p.Add(start, "%v", lfs.ErrPointer)
		return nil, p.Problems
	}
	root := &Node{Position: start}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, p.Problems
		case err != nil:
			p.syntax(err, text)
			return nil, p.Problems
		}
		switch node := p.convert(document.Content[0], 0); {
		case p.overLimit:
			return nil, p.Problems
		case root.Kind == Null:
			root = node
		case node.Kind != Null:
			p.Add(p.position(&document), "a second YAML document; a file holds one experiment")
			return root, p.Problems
		}
	}
}

type parser struct {
	Problems
	source    Source
	nodes     int
	overLimit bool
	hasLines  bool
}

func (p *parser) at(line, column int) Position {
	if !p.hasLines {
		return Position{Source: p.source}
	}
	return Position{p.source, line, column}
}

func (p *parser) position(n *yaml.Node) Position { return p.at(n.Line, n.Column) }

func (p *parser) convert(n *yaml.Node, depth int) *Node {
	node := &Node{Position: p.position(n)}
	p.nodes++
	if !p.overLimit && (p.nodes > MaxNodes || depth > MaxDepth) {
		p.overLimit = true
		p.Add(node.Position, "past the limit of %d levels or %d values, with aliases expanded", MaxDepth, MaxNodes)
	}
	switch {
	case p.overLimit:
	case n.Kind == yaml.AliasNode:
		return p.convert(n.Alias, depth+1)
	case n.Kind == yaml.SequenceNode:
		node.Kind = List
		p.checkCommas(n.Content)
		for _, item := range n.Content {
			node.Values = append(node.Values, p.convert(item, depth+1))
		}
	case n.Kind == yaml.MappingNode:
		node.Kind = Mapping
		p.fill(node, n.Content, depth+1)
	case n.ShortTag() != "!!null":
		node.Kind, node.Text = Scalar, n.Value
	}
	return node
}

func (p *parser) fill(mapping *Node, pairs []*yaml.Node, depth int) {
	var merged []*Node
	lines := map[string]int{}
	for i := 0; i < len(pairs) && !p.overLimit; i += 2 {
		key, value := p.convert(pairs[i], depth), p.convert(pairs[i+1], depth)
		switch first, seen := lines[key.Text]; {
		case pairs[i].ShortTag() == "!!merge":
			merged = append(merged, value.Items()...)
		case key.Kind != Scalar:
			p.Add(key.Position, "a key must be plain text; a value that holds {braces} needs quotes around it")
		case seen:
			p.Add(key.Position, "%q is given twice, first on line %d", key.Text, first)
		default:
			lines[key.Text] = key.Line
			mapping.add(key, value)
		}
	}
	for _, other := range merged {
		if other.Kind != Mapping {
			p.Add(other.Position, "<< merges only mappings")
		}
		for i, key := range other.Keys {
			if _, seen := lines[key.Text]; !seen {
				lines[key.Text] = key.Line
				mapping.add(key, other.Values[i])
			}
		}
	}
}

var (
	libraryPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	barePattern   = regexp.MustCompile(`^(\{\w+\}.|\*)`)
)

// causes are the usual reasons for a file that is not YAML, which the library's complaints do not tell.
var causes = map[string]string{
	`^ *\t\s*[^#\s]`:                 "indented with a tab; YAML needs spaces",
	`: +(\{\w+\}[^\s,}]|\*[*./])`:    "a value that starts with { or * needs quotes around it",
	`^ *\w+: +[^\s"'{\[#&][^#\n]*: `: "a value that holds a colon needs quotes around it",
	`: +"[^"\n]*\\[^"\n]*"`:          `between double quotes a backslash is an escape; use single quotes, or /`,
	`^[^#\n]*\x{a0}`:                 "holds a no-break space, as text copied from a web page does; type a plain one",
	`[\[,] *#[0-9a-fA-F]{6}\b`:       "a # begins a comment; leave it out of a colour, or put quotes around it",
	"^```":                           "the fence of a Markdown block is no part of the file",
}

// syntax reports the library's complaint, and any usual cause of it.
func (p *parser) syntax(err error, text []byte) {
	for pattern, cause := range causes {
		if at := regexp.MustCompile("(?m)" + pattern).FindIndex(text); at != nil {
			before := text[:at[0]]
			line, column := 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
			p.Add(p.at(line, column), "%s", cause)
		}
	}
	at, message := Position{Source: p.source}, err.Error()
	if match := libraryPrefix.FindStringSubmatch(message); match != nil {
		line, _ := strconv.Atoi(match[1])
		at, message = p.at(line, 0), message[len(match[0]):]
	}
	if strings.Contains(message, "UTF-8") {
		message += "; save the file as UTF-8"
	}
	p.Add(at, "not valid YAML: %s", message)
}

var (
	commaBeforeUnit = regexp.MustCompile(`^\d+,\d+ ?(s|ms|%)$`)
	commaAfterZero  = regexp.MustCompile(`^0,\d+$`)
)

// checkCommas refuses [1s, 0,5s] and [0,1, 0,5], which YAML reads as other numbers than were meant.
func (p *parser) checkCommas(items []*yaml.Node) {
	touches := func(i int) bool {
		unquoted := items[i].Style == 0 && items[i-1].Style == 0
		return unquoted && items[i].Line == items[i-1].Line &&
			items[i].Column == items[i-1].Column+len(items[i-1].Value)+1
	}
	spaced := false
	for i := 1; i < len(items); i++ {
		spaced = spaced || items[i].Kind == yaml.ScalarNode && !touches(i)
	}
	for i := 1; i < len(items); i++ {
		pair := items[i-1].Value + "," + items[i].Value
		if touches(i) && (commaBeforeUnit.MatchString(pair) || spaced && commaAfterZero.MatchString(pair)) {
			p.Add(p.position(items[i-1]), "%s would be two values; write a decimal point, or a space after the comma",
				pair)
		}
	}
}
