package audit

import (
	"fmt"
	"strings"
	"sync"
	"unique"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// pinGraph holds who needs what, in a few numbers for each release and with nothing of its file.
type pinGraph struct {
	mutex sync.Mutex
	// names starts with the catalog's, in order.
	names       []string
	nameNumbers map[string]int32
	nodes       []node
	nodeNumbers map[key]int32
	// releases lists the published nodes of each of the catalog's names, lowest first.
	releases [][]int32
	// ranges holds the ranges that models retain. The first is unused.
	ranges       []version.Range
	rangeNumbers map[string]int32
}

// key is one version of a model or, if within is set, a range of them.
type key struct {
	name, within        int32
	major, minor, patch uint64
}

type node struct {
	key
	needs []need
	// file is zero unless the node is a published release.
	file unique.Handle[filePattern]
}

// filePattern is a file's name around its version, which the releases of a major share.
type filePattern struct {
	before, after string
	numbered      bool
}

type need struct{ node, line, column int32 }

func newPinGraph(names []string) *pinGraph {
	g := &pinGraph{
		nameNumbers: map[string]int32{}, nodeNumbers: map[key]int32{}, rangeNumbers: map[string]int32{},
		releases: make([][]int32, len(names)), ranges: make([]version.Range, 1),
	}
	for _, name := range names {
		g.nameNumber(name)
	}
	return g
}

func (g *pinGraph) nameNumber(name string) int32 {
	number, known := g.nameNumbers[name]
	if !known {
		number, name = int32(len(g.names)), strings.Clone(name)
		g.names, g.nameNumbers[name] = append(g.names, name), number
	}
	return number
}

func (g *pinGraph) rangeNumber(r version.Range) int32 {
	number, known := g.rangeNumbers[r.String()]
	if !known {
		number = int32(len(g.ranges))
		r, _ = version.ParseRange(strings.Clone(r.String())) // the text is a view into the file
		g.ranges, g.rangeNumbers[r.String()] = append(g.ranges, r), number
	}
	return number
}

func (g *pinGraph) nodeNumber(name string, v version.Version, within int32) int32 {
	k := key{g.nameNumber(name), within, v.Major(), v.Minor(), v.Patch()}
	number, known := g.nodeNumbers[k]
	if !known {
		number = int32(len(g.nodes))
		g.nodes, g.nodeNumbers[k] = append(g.nodes, node{key: k}), number
	}
	return number
}

// add notes a release. Those of one name come lowest first.
func (g *pinGraph) add(release catalog.Release, header *ck.Header) {
	dependencies := header.Needs()
	needs := make([]need, len(dependencies))
	for i, d := range dependencies {
		at := d.Place.Location()
		needs[i] = need{line: int32(at.Line), column: int32(at.Column)}
	}
	var pattern filePattern
	pattern.before, pattern.after, pattern.numbered = strings.Cut(release.File.Name(), release.Version.String())
	file := unique.Make(pattern)

	g.mutex.Lock()
	defer g.mutex.Unlock()
	for i, d := range dependencies {
		var within int32
		if header.RangeRetaining() {
			within = g.rangeNumber(d.Range)
		}
		needs[i].node = g.nodeNumber(d.Name, d.Floor, within)
	}
	number := g.nodeNumber(release.Name, release.Version, 0)
	n := &g.nodes[number]
	n.needs, n.file, g.releases[n.name] = needs, file, append(g.releases[n.name], number)
}

func (n *node) published() bool { return n.file != unique.Handle[filePattern]{} }

func (n *node) version() version.Version { return version.New(n.major, n.minor, n.patch) }

func (g *pinGraph) id(n *node) version.ID {
	return version.ID{Name: g.names[n.name], Version: n.version()}
}

// spoken words a node with a space, so that only a finding's own release reads as an id.
func (g *pinGraph) spoken(n *node) string {
	if n.within != 0 {
		return g.names[n.name] + " " + g.ranges[n.within].String()
	}
	return g.names[n.name] + " " + n.version().String()
}

// statement says what one of a release's needs is, and where.
func (g *pinGraph) statement(n *node, position int) change.Cause {
	need, file := n.needs[position], n.file.Value()
	at := &change.Location{File: file.before, Line: int(need.line), Column: int(need.column), Pointer: fmt.Sprintf("/dependencies/%d", position)}
	if file.numbered {
		at.File += n.version().String() + file.after
	}
	verb, needed := " pins ", &g.nodes[need.node]
	if needed.within != 0 {
		verb, at.Pointer = " needs ", fmt.Sprintf("/dependencyRanges/%d/range", position)
	}
	return change.Cause{Message: g.spoken(n) + verb + g.spoken(needed), Location: at}
}
