package document

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"
)

// ListItem is one string of a list, as it is to be.
type ListItem struct {
	// Was is the item that it stands for, or zero for a new one.
	Was  Node
	Text string
}

// RewriteList returns data, the file that root was parsed from, with the list of
// strings under a top-level key changed, reordered and added to. No item may be
// left out. An item that has a line to itself takes its comments along, and all
// else stays as it is. The outcome is proved by parsing it.
func RewriteList(ctx context.Context, data []byte, limits Limits, root Node, key string, items []ListItem) ([]byte, error) {
	name, list := root.Document().Name(), root.Get(key)
	return EditText(name, data, func(text string) (string, error) {
		if now, err := Parse(ctx, name, []byte(text), limits); err != nil || !now.Root().Same(root) {
			return "", root.Errorf(NotEditable, "the file has changed since it was read")
		}
		edited := listEditor{text: text, newline: "\n"}.rewrite(root, key, items)
		after, err := Parse(ctx, name, []byte(edited), limits)
		if err != nil || !differsOnlyIn(root, after.Root(), key, items) {
			if list.Exists() {
				root = list
			}
			return "", root.Errorf(NotEditable, "cannot change %s without changing more of the file; edit it by hand", key)
		}
		return edited, nil
	})
}

func differsOnlyIn(before, after Node, key string, items []ListItem) bool {
	for name, member := range before.Members() {
		if name != key && !member.Same(after.Get(name)) {
			return false
		}
	}
	return after.Len() <= before.Len()+1 && slices.EqualFunc(slices.Collect(after.Get(key).Items()), items, func(n Node, item ListItem) bool {
		return n.Kind() == String && n.Text() == item.Text
	})
}

type listEditor struct{ text, newline string }

// slot is where one item is written.
type slot struct {
	// The item's own text is at start:end, inside its quotes if it has any.
	start, end int
	quote      string
	// The rest is for an item on a line of its own. Its comment lines start at from, and its line ends at to.
	from, to                     int
	above, marker, comma, remark string
}

func (e listEditor) rewrite(root Node, key string, items []ListItem) string {
	if strings.Contains(e.text, "\r\n") {
		e.newline = "\r\n"
	}
	list := root.Get(key)
	if list.Len() == 0 {
		return e.fill(root, key, items)
	}
	var slots []slot
	ownLines := true
	lines := lineStarts(e.text)
	for item := range list.Items() {
		s, found := e.locate(item, lines)
		if !found || len(slots) > 0 && s.start < slots[len(slots)-1].end {
			return e.text
		}
		ownLines = e.measureLine(&s) && ownLines
		slots = append(slots, s)
	}
	if ownLines {
		return e.byLines(slots, items)
	}
	return e.inPlace(slots, items)
}

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

func (e listEditor) offset(n Node, lines []int) int {
	at := n.Location()
	offset := lines[min(at.Line, len(lines))-1]
	for range at.Column - 1 {
		_, size := utf8.DecodeRuneInString(e.text[offset:])
		offset += size
	}
	return offset
}

// locate finds no item that is escaped, folded or an alias.
func (e listEditor) locate(item Node, lines []int) (slot, bool) {
	start := e.offset(item, lines)
	for _, quote := range []string{`"`, "'", ""} {
		if spelled := quote + item.Text() + quote; strings.HasPrefix(e.text[start:], spelled) {
			return slot{start: start, end: start + len(spelled), quote: quote}, true
		}
	}
	return slot{}, false
}

// measureLine reports whether the item has its line to itself.
func (e listEditor) measureLine(s *slot) bool {
	line := strings.LastIndexByte(e.text[:s.start], '\n') + 1
	s.to = len(e.text)
	if length := strings.IndexAny(e.text[s.end:], "\r\n"); length >= 0 {
		s.to = s.end + length
	}
	for s.from = line; s.from > 0; {
		previous := strings.LastIndexByte(e.text[:s.from-1], '\n') + 1
		if !strings.HasPrefix(strings.TrimSpace(e.text[previous:s.from]), "#") {
			break
		}
		s.from = previous
	}
	s.above, s.marker, s.remark = e.text[s.from:line], e.text[line:s.start], e.text[s.end:s.to]
	if rest, found := strings.CutPrefix(strings.TrimLeft(s.remark, " \t"), ","); found {
		s.comma, s.remark = ",", rest
	}
	marker, remark := strings.TrimSpace(s.marker), strings.TrimSpace(s.remark)
	return (marker == "" || marker == "-") && (remark == "" || remark[0] == '#')
}

// spell quotes an item as it was, or else as the first one is. In a flow list, a bare range would fall apart.
func spell(item ListItem, slots []slot, flow bool) string {
	quote := slots[0].quote
	if item.Was.Exists() {
		quote = slots[item.Was.Index()].quote
	}
	if quote == "" && flow && strings.ContainsAny(item.Text, ",[]") {
		quote = `"`
	}
	return quote + item.Text + quote
}

func (e listEditor) byLines(slots []slot, items []ListItem) string {
	first, last := slots[0], slots[len(slots)-1]
	flow := !strings.Contains(first.marker, "-")
	var out strings.Builder
	out.WriteString(e.text[:first.from])
	for i, item := range items {
		s := slot{marker: first.marker}
		if item.Was.Exists() {
			s = slots[item.Was.Index()]
		}
		comma := last.comma
		if flow && i+1 < len(items) {
			comma = ","
		}
		out.WriteString(s.above + s.marker + spell(item, slots, flow) + comma + s.remark)
		if i+1 < len(slots) {
			out.WriteString(e.text[slots[i].to:slots[i+1].from])
		} else if i+1 < len(items) {
			out.WriteString(e.newline)
		}
	}
	return out.String() + e.text[last.to:]
}

// inPlace is for a flow list whose items share lines.
func (e listEditor) inPlace(slots []slot, items []ListItem) string {
	var out strings.Builder
	out.WriteString(e.text[:slots[0].start])
	for i, item := range items {
		out.WriteString(spell(item, slots, true))
		if i+1 < len(slots) {
			out.WriteString(e.text[slots[i].end:slots[i+1].start])
		} else if i+1 < len(items) {
			out.WriteString(", ")
		}
	}
	return out.String() + e.text[slots[len(slots)-1].end:]
}

// fill writes a list that is empty, null or absent.
func (e listEditor) fill(root Node, key string, items []ListItem) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = string(appendQuoted(nil, item.Text))
	}
	flow, list := "["+strings.Join(quoted, ", ")+"]", root.Get(key)
	if !list.Exists() {
		if strings.HasPrefix(strings.TrimSpace(e.text), "{") {
			return strings.Replace(e.text, "{", `{"`+key+`": `+flow+",", 1)
		}
		return strings.TrimSuffix(e.text, e.newline) + e.newline + key + ": " + flow + e.newline
	}
	start := e.offset(list, lineStarts(e.text))
	start += strings.IndexByte(e.text[start:], ':') + 1
	rest := e.text[start:]
	for _, nothing := range []string{"[]", "null", "~"} {
		if after, found := strings.CutPrefix(strings.TrimLeft(rest, " \t"), nothing); found {
			rest = after
		}
	}
	return e.text[:start] + " " + flow + rest
}
