package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Node is one box of a graph.
type Node struct {
	Label, Caption string
	Tone           Tone
	// Lead marks the node that the graph is about.
	Lead bool
	// From holds the positions of the nodes that have an arrow to this one.
	From []int
}

// A picture of more than this is unreadable, and Mermaid refuses 500 arrows.
const (
	mostNodes  = 60
	mostArrows = 400
)

// mermaid draws a graph's first nodes. It leaves out each arrow that a longer path implies.
func mermaid(out *bytes.Buffer, nodes []Node) {
	if len(nodes) == 0 {
		return
	}
	drawn := nodes[:min(len(nodes), mostNodes)]
	classes := [...]string{Neutral: "neutral", Good: "good", Caution: "caution", Bad: "bad"}
	// With the default spacing, arrows pass behind other boxes and seem to start there.
	out.WriteString("```mermaid\n" + `%%{init: {"flowchart": {"nodeSpacing": 36, "rankSpacing": 420, "padding": 6, "wrappingWidth": 400}}}%%` + "\nflowchart LR\n")
	for i, node := range drawn {
		class := classes[node.Tone]
		if node.Lead {
			class = "lead"
		}
		fmt.Fprintf(out, "  n%d[\"%s<br>%s\"]:::%s\n", i, mermaidText(node.Label), mermaidText(node.Caption), class)
	}
	arrows := 0
	for to := range drawn {
		for _, from := range nearest(drawn, to) {
			if arrows++; arrows <= mostArrows {
				fmt.Fprintf(out, "  n%d --> n%d\n", from, to)
			}
		}
	}
	out.WriteString(`  classDef lead fill:#ddf4ff,stroke:#0969da,stroke-width:3px,color:#1f2328
  classDef bad fill:#ffcecb,stroke:#cf222e,color:#1f2328
  classDef caution fill:#fff1b8,stroke:#9a6700,color:#1f2328
  classDef good fill:#c6f6d0,stroke:#1a7f37,color:#1f2328
  classDef neutral fill:#eaeef2,stroke:#6e7781,stroke-dasharray:4 3,color:#1f2328
` + "```\n\n")
	if len(drawn) < len(nodes) {
		fmt.Fprintf(out, "_The graph leaves out the last %d._\n\n", len(nodes)-len(drawn))
	}
}

// nearest lists the nodes with an arrow to one, but for those that also reach it through another.
func nearest(nodes []Node, to int) []int {
	sources := slices.DeleteFunc(slices.Clone(nodes[to].From), func(from int) bool { return from >= len(nodes) })
	slices.Sort(sources)
	sources = slices.Compact(sources)
	for _, source := range slices.Clone(sources) {
		if !slices.Contains(sources, source) {
			continue
		}
		behind := map[int]bool{to: true, source: true}
		for pending := []int{source}; len(pending) > 0; pending = pending[1:] {
			for _, from := range nodes[pending[0]].From {
				if from < len(nodes) && !behind[from] {
					behind[from], pending = true, append(pending, from)
				}
			}
		}
		sources = slices.DeleteFunc(sources, func(other int) bool { return other != source && other != to && behind[other] })
	}
	return sources
}

// mermaidText writes all but letters, digits, dots and hyphens as character codes, so that none is markup.
func mermaidText(text string) string {
	var out strings.Builder
	for _, c := range Printable(text) {
		if c == '.' || c == '-' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' {
			out.WriteRune(c)
		} else {
			fmt.Fprintf(&out, "#%d;", c)
		}
	}
	return out.String()
}
