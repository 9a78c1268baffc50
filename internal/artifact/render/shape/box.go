package shape

import (
	"math"
	"slices"
)

// boxArms holds the weight of the left, up, right and down arms of each
// character from U+2500, as its Unicode name does.
const boxArms = "" +
	"1010 2020 0101 0202 1010 2020 0101 0202 " + // ─━│┃┄┅┆┇
	"1010 2020 0101 0202 0011 0021 0012 0022 " + // ┈┉┊┋┌┍┎┏
	"1001 2001 1002 2002 0110 0120 0210 0220 " + // ┐┑┒┓└┕┖┗
	"1100 2100 1200 2200 0111 0121 0211 0112 " + // ┘┙┚┛├┝┞┟
	"0212 0221 0122 0222 1101 2101 1201 1102 " + // ┠┡┢┣┤┥┦┧
	"1202 2201 2102 2202 1011 2011 1021 2021 " + // ┨┩┪┫┬┭┮┯
	"1012 2012 1022 2022 1110 2110 1120 2120 " + // ┰┱┲┳┴┵┶┷
	"1210 2210 1220 2220 1111 2111 1121 2121 " + // ┸┹┺┻┼┽┾┿
	"1211 1112 1212 2211 1221 2112 1122 2221 " + // ╀╁╂╃╄╅╆╇
	"2122 2212 1222 2222 1010 2020 0101 0202 " + // ╈╉╊╋╌╍╎╏
	"3030 0303 0031 0013 0033 3001 1003 3003 " + // ═║╒╓╔╕╖╗
	"0130 0310 0330 3100 1300 3300 0131 0313 " + // ╘╙╚╛╜╝╞╟
	"0333 3101 1303 3303 3031 1013 3033 3130 " + // ╠╡╢╣╤╥╦╧
	"1310 3330 3131 1313 3333 0011 1001 1100 " + // ╨╩╪╫╬╭╮╯
	"0110 0000 0000 0000 1000 0100 0010 0001 " + // ╰╱╲╳╴╵╶╷
	"2000 0200 0020 0002 1020 0102 2010 0201 " //   ╸╹╺╻╼╽╾╿

// The weights in boxArms.
const (
	none   = '0'
	light  = '1'
	heavy  = '2'
	double = '3'
)

// The arms, in the order of boxArms.
const (
	left = iota
	up
	right
	down
)

func (p *pen) drawBox(r rune) {
	arms := boxArms[(r-0x2500)*5:][:4]
	switch {
	case r >= '┄' && r <= '┇':
		p.drawDashes(arms, 3)
	case r >= '┈' && r <= '┋':
		p.drawDashes(arms, 4)
	case r >= '╌' && r <= '╏':
		p.drawDashes(arms, 2)
	case r >= '╭' && r <= '╰':
		p.drawRoundCorner(arms)
	case r >= '╱' && r <= '╳':
		if r != '╲' {
			p.strokePath(Point{0, p.h}, Point{p.w, 0})
		}
		if r != '╱' {
			p.strokePath(Point{0, 0}, Point{p.w, p.h})
		}
	default:
		for direction := range 4 {
			p.drawArm(arms, direction)
		}
		p.Uniform = r == '─' || r == '━' || r == '═'
	}
}

// getLaneOffset returns where a light line starts in a cell of the given size. Lane 0 is central;
// a heavy line fills lanes -1 to 1, and a double line those two.
func (p *pen) getLaneOffset(size float64, n int) float64 {
	return math.Floor((size-p.t)/2) + float64(n)*p.t
}

// fillLanes fills [from, to) along an axis, and lanes first to last across it.
func (p *pen) fillLanes(vertical bool, from, to float64, first, last int) {
	if vertical {
		p.fillRect(p.getLaneOffset(p.w, first), from, p.getLaneOffset(p.w, last+1), to)
	} else {
		p.fillRect(from, p.getLaneOffset(p.h, first), to, p.getLaneOffset(p.h, last+1))
	}
}

// drawArm draws from the cell's edge to where the arm meets those that cross it.
func (p *pen) drawArm(arms string, direction int) {
	vertical := direction == up || direction == down
	length, before, after := p.w, arms[up], arms[down]
	if vertical {
		length, before, after = p.h, arms[left], arms[right]
	}
	// reach is the last crossing lane covered: -1 is the nearest, 1 the farthest.
	draw := func(first, last, reach int) {
		if direction == left || direction == up {
			p.fillLanes(vertical, 0, p.getLaneOffset(length, reach+1), first, last)
		} else {
			p.fillLanes(vertical, p.getLaneOffset(length, -reach), length, first, last)
		}
	}
	reach := 0
	if max(before, after) > light {
		reach = 1
	}
	switch arms[direction] {
	case light:
		if before == double && after == double && arms[(direction+2)%4] == none {
			reach = -1
		}
		draw(0, 0, reach)
	case heavy:
		draw(-1, 1, reach)
	case double:
		for i, beside := range []byte{before, after} {
			if lane := 2*i - 1; beside == double {
				draw(lane, lane, -1)
			} else {
				draw(lane, lane, reach)
			}
		}
	}
}

func (p *pen) drawDashes(arms string, count float64) {
	vertical, length, spread := arms[up] != none, p.w, 0
	if vertical {
		length = p.h
	}
	if max(arms[left], arms[up]) == heavy {
		spread = 1
	}
	step := length / count
	for i := 0.0; i < count; i++ {
		p.fillLanes(vertical, math.Round(i*step), math.Round((i+1)*step)-max(1, math.Round(step/3)), -spread, spread)
	}
}

func (p *pen) drawRoundCorner(arms string) {
	x, y := p.getLaneOffset(p.w, 0)+p.t/2, p.getLaneOffset(p.h, 0)+p.t/2
	radius := min(x, p.w-x)
	dx, dy := -radius, -radius // towards the arms
	if arms[right] != none {
		dx = radius
		p.fillLanes(false, x+dx, p.w, 0, 0)
	} else {
		p.fillLanes(false, 0, x+dx, 0, 0)
	}
	if arms[down] != none {
		dy = radius
		p.fillLanes(true, y+dy, p.h, 0, 0)
	} else {
		p.fillLanes(true, 0, y+dy, 0, 0)
	}
	center := Point{x + dx, y + dy}
	edge := func(r float64) []Point { return traceArc(center, -math.Copysign(r, dx), -math.Copysign(r, dy), 0, 1) }
	inner := edge(radius - p.t/2)
	slices.Reverse(inner)
	p.fillPolygon(append(edge(radius+p.t/2), inner...)...)
}
