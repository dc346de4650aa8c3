package regular

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Query describes a string. Lengths count code points.
type Query struct {
	Matching, NotMatching []*Pattern
	MinLength, MaxLength  int
}

// Find returns a shortest string that meets the query, or found false if there is
// none. It asks spend for leave to do more work, and the answer is undecided
// once that is refused.
func Find(q Query, spend func(steps int) bool) (text string, found, decided bool) {
	s := search{query: q}
	for _, p := range slices.Concat(q.Matching, q.NotMatching) {
		s.programs = append(s.programs, p.automaton())
		s.visited = make([]int, max(len(s.visited), len(p.automaton().Inst)))
	}
	alphabet := alphabetOf(s.programs)
	// Breadth first through the product of the automata, each determinised on the way.
	queue := []*state{{threads: make([][]uint32, len(s.programs)), matched: make([]bool, len(s.programs)), last: -1}}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.length >= q.MinLength && s.accepts(at) {
			return at.text(), true, true
		}
		if at.length == q.MaxLength {
			continue
		}
		for _, letter := range alphabet {
			next := s.step(at, letter)
			if !spend(1 + s.work/16) {
				return "", false, false
			}
			s.work = 0
			if !s.viable(next) {
				continue
			}
			if key := next.key(q.MinLength); !seen[key] {
				queue, seen[key] = append(queue, next), true
			}
		}
	}
	return "", false, true
}

type search struct {
	query    Query
	programs []*syntax.Prog
	work     int
	// visited holds, for each instruction, the last round of advance that met it.
	visited []int
	round   int
	pending []uint32
}

// state is where every automaton stands after a string.
type state struct {
	// threads holds each automaton's instructions, before their empty moves.
	threads [][]uint32
	// matched is set for good once a pattern has occurred.
	matched  []bool
	last     rune
	length   int
	previous *state
}

func (at *state) text() string {
	letters := make([]rune, at.length)
	for ; at.previous != nil; at = at.previous {
		letters[at.length-1] = at.last
	}
	return string(letters)
}

// key is equal for states with the same future. Past the least length, a longer string has no advantage.
func (at *state) key(minLength int) string {
	key := binary.AppendUvarint(nil, uint64(min(at.length, minLength)))
	key = append(key, byte(syntax.EmptyOpContext(at.last, ' ')))
	for i, threads := range at.threads {
		if at.matched[i] {
			key = append(key, 1)
		}
		for _, pc := range threads {
			key = binary.AppendUvarint(key, uint64(pc)+2)
		}
		key = append(key, 0)
	}
	return string(key)
}

func (s *search) accepts(at *state) bool {
	end := s.step(at, -1)
	wanted := len(s.query.Matching)
	return !slices.Contains(end.matched[:wanted], false) && !slices.Contains(end.matched[wanted:], true)
}

func (s *search) viable(at *state) bool {
	for i, program := range s.programs {
		if wanted := i < len(s.query.Matching); !wanted && at.matched[i] ||
			wanted && !at.matched[i] && len(at.threads[i]) == 0 && program.StartCond()&syntax.EmptyBeginText != 0 {
			return false
		}
	}
	return true
}

// step reads one letter; -1 is the end of the string.
func (s *search) step(at *state, letter rune) *state {
	next := &state{make([][]uint32, len(s.programs)), slices.Clone(at.matched), letter, at.length + 1, at}
	context := syntax.EmptyOpContext(at.last, letter)
	for i, program := range s.programs {
		if !next.matched[i] {
			next.threads[i], next.matched[i] = s.advance(program, at.threads[i], context, letter)
		}
	}
	return next
}

func (s *search) advance(program *syntax.Prog, threads []uint32, context syntax.EmptyOp, letter rune) (next []uint32, matched bool) {
	// A match may start at any letter.
	pending := append(append(s.pending[:0], threads...), uint32(program.Start))
	s.round++
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; s.visited[pc] == s.round {
			continue
		}
		s.visited[pc] = s.round
		s.work++
		switch instruction := &program.Inst[pc]; instruction.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^context == 0 {
				pending = append(pending, instruction.Out)
			}
		default:
			if letter >= 0 && instruction.MatchRune(letter) {
				next = append(next, instruction.Out)
			}
		}
	}
	s.pending = pending
	slices.Sort(next)
	return slices.Compact(next), false
}

// readable lists the letters that a witness is best made of.
const readable = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.!#$%&()*+,/:;=?@[]^{|}~ '\"<>`\\"

// alphabetOf returns one letter from each class that the automata cannot tell apart.
func alphabetOf(programs []*syntax.Prog) []rune {
	candidates := []rune(readable + "é\n\t\x00\uE000")
	var tests []*syntax.Inst
	seenTests := map[string]bool{}
	for _, program := range programs {
		for i := range program.Inst {
			instruction := &program.Inst[i]
			if key := string(instruction.Rune) + string(rune(instruction.Arg)); len(instruction.Rune) > 0 && !seenTests[key] {
				seenTests[key] = true
				tests = append(tests, instruction)
				for _, edge := range instruction.Rune {
					candidates = append(candidates, edge, edge+1, unicode.SimpleFold(edge))
				}
			}
		}
	}
	var alphabet []rune
	classes := map[string]bool{}
	for _, letter := range candidates {
		var class strings.Builder
		class.WriteByte(byte(syntax.EmptyOpContext(letter, ' ')))
		for _, test := range tests {
			if test.MatchRune(letter) {
				class.WriteByte('+')
			} else {
				class.WriteByte('-')
			}
		}
		if utf8.ValidRune(letter) && !classes[class.String()] {
			classes[class.String()] = true
			alphabet = append(alphabet, letter)
		}
	}
	return alphabet
}
