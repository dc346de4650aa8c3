package report_test

import (
	"strings"
	"testing"

	"umwelt/core/report"
)

func drawn(nodes ...report.Node) string {
	return string(report.Markdown(report.Report{Sections: []report.Section{{Notes: []string{"a graph"}, Graph: nodes}}}))
}

func TestGraphKeepsTextAsTextAndDropsImpliedArrows(t *testing.T) {
	got := drawn(report.Node{Label: "a\"]\n```<b>#ü", Lead: true}, report.Node{From: []int{0}}, report.Node{From: []int{0, 1, 1}})
	if !strings.Contains(got, `n0["a#34;#93;#92;n#96;#96;#96;#60;b#62;#35;#252;<br>"]:::lead`) || !strings.Contains(got, "\n  n0 --> n1\n  n1 --> n2\n  classDef") {
		t.Error(got)
	}
}

func TestLargeGraphIsCut(t *testing.T) {
	nodes := make([]report.Node, 1000)
	nodes[1].From = []int{0, 999}
	if got := drawn(nodes...); strings.Count(got, ":::") != 60 || strings.Count(got, "-->") != 1 || !strings.Contains(got, "the last 940") {
		t.Error(got)
	}
}
