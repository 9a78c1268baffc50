package explore

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
)

const (
	// maxSearchCount and maxRouteLength bound the search for a probe.
	maxSearchCount = 150
	maxRouteLength = 10
	// stepCost is the fraction by which each step of a route lowers a probe's priority.
	stepCost = 0.3
	// priorityJitter varies the order of probes between seeds.
	priorityJitter = 0.2
	// otherShareScale lowers the priority of a probe that another model tries first.
	otherShareScale = 0.45
)

// share divides the probes among models without communication, which would make a run depend on timing.
type share struct{ index, count int }

func (s share) contains(name string, number int) bool {
	return s.count <= 1 || int(crc32.ChecksumIEEE([]byte(name+strconv.Itoa(number)))>>8)%s.count == s.index
}

// edge is the state that actions last led to.
type edge struct {
	actions []action
	target  *state
}

func findEdge(edges []edge, first action) int {
	return slices.IndexFunc(edges, func(e edge) bool { return e.actions[0] == first })
}

func setEdge(edges *[]edge, e edge) {
	if index := findEdge(*edges, e.actions[0]); index >= 0 {
		(*edges)[index] = e
	} else {
		*edges = append(*edges, e)
	}
}

// recordEdge learns a route from the last of a run's transitions. An Enter after text belongs to that text.
func recordEdge(history []transition) {
	last := history[len(history)-1]
	source, e := last.source, edge{[]action{last.action}, last.target}
	if last.action.isText() || last.action.isBurst() || last.isEcho || last.action.kind == resizeAction {
		return
	}
	if len(history) > 1 && last.action == newKeyAction("Enter") {
		if previous := history[len(history)-2]; previous.action.isText() {
			source, e.actions = previous.source, []action{previous.action, last.action}
		}
	}
	if last.hasEnded {
		e.target = source
	}
	s, isKnown := source.screen, findEdge(source.edges, e.actions[0]) >= 0 || findEdge(source.screen.base.exits, e.actions[0]) >= 0
	if isKnown || e.target != source {
		setEdge(&source.edges, e)
	}
	if e.target.screen.group != s.group || e.target.screen != s && (last.action.isEscape() || s.group == "") {
		setEdge(&s.base.exits, e)
	}
	if last.action == newKeyAction("Enter") && e.target.screen != s {
		s.entryGroups[e.target.screen.group] = true
	}
}

// route leads to a pending probe.
type route struct {
	firstEdge edge // the zero value if the probe applies here
	probes    *[]probe
	index     int
	score     float64
}

// findRoute searches breadth first for the probe with the best priority for its
// distance. A state is assumed to have the exits of its screen until it shows otherwise.
func findRoute(random *rand.Rand, start *state) (best route) {
	type node struct {
		state     *state
		firstEdge edge
		distance  int
	}
	nodes, isVisited := []node{{state: start}}, map[any]bool{start: true}
	for index := 0; index < min(len(nodes), maxSearchCount); index++ {
		n := nodes[index]
		for _, probes := range []*[]probe{&n.state.probes, &n.state.screen.probes, &n.state.screen.base.probes} {
			if isVisited[probes] {
				continue
			}
			isVisited[probes] = true
			for probeIndex, p := range *probes {
				score := p.priority / (1 + stepCost*float64(n.distance))
				if n.distance == 0 { // jitter elsewhere would change the destination on the way
					score *= 1 + priorityJitter*random.Float64()
				}
				if score > best.score {
					best = route{n.firstEdge, probes, probeIndex, score}
				}
			}
		}
		for edgeIndex, e := range slices.Concat(n.state.edges, n.state.screen.base.exits) {
			isOverridden := edgeIndex >= len(n.state.edges) && findEdge(n.state.edges, e.actions[0]) >= 0
			if isOverridden || isVisited[e.target] || n.distance >= maxRouteLength {
				continue
			}
			next := node{e.target, n.firstEdge, n.distance + len(e.actions)}
			if n.distance == 0 {
				next.firstEdge = e
			}
			isVisited[e.target], nodes = true, append(nodes, next)
		}
	}
	return best
}

// takeProbe removes the route's probe from the pending ones.
func (r route) takeProbe() probe {
	p := (*r.probes)[r.index]
	*r.probes = slices.Delete(*r.probes, r.index, r.index+1)
	return p
}
