// Renders screens, with zoom and a cell inspector, and the diff of two screens.

const MIN_FONT_SIZE = 4; // pixels, when zoomed out
const MAX_FONT_SIZE = 40;
const ZOOM_FACTOR = 1.25;

const getRowText = (runs) => runs.map(([text]) => text).join("");
const isAscii = ([text, , width]) => text.length === width && text.charCodeAt(0) < 128;

// listCells returns {text, styleIndex, start, end} for each column of a row.
function listCells(runs) {
  const cells = [];
  for (const run of runs) {
    const [text, styleIndex, width] = run;
    const start = cells.length;
    for (let i = 0; i < width; i++) {
      cells.push(isAscii(run) ? { text: text[i], styleIndex, start: start + i, end: start + i + 1 } : { text, styleIndex, start, end: start + width });
    }
  }
  return cells;
}

// findSpans returns the cells of every match of a global regex on a screen.
function findSpans(screenSet, screenIndex, pattern) {
  return screenSet.screens[screenIndex].rows.flatMap((rowIndex, row) => {
    const runs = screenSet.rows[rowIndex];
    const cellsByOffset = listCells(runs).flatMap((cell, column) => (cell.start === column ? Array(cell.text.length).fill(cell) : []));
    return [...getRowText(runs).matchAll(pattern)].map(({ index, 0: text }) =>
      ({ row, start: cellsByOffset[index].start, end: cellsByOffset[index + text.length - 1].end }));
  });
}

// joinCells merges positions that are adjacent in a row into spans.
function joinCells(positions) {
  const spans = [];
  for (const { row, column } of positions) {
    const last = spans.at(-1);
    if (last?.row === row && last.end === column) last.end++;
    else spans.push({ row, start: column, end: column + 1 });
  }
  return spans;
}

function createOverlay(className, { row, start, end }) {
  const node = el(`.overlay.${className}`);
  node.style.cssText = `left:${start}ch;width:${end - start}ch;top:calc(${row} * var(--row-height))`;
  return node;
}

// centerOverlay scrolls the overlay's screen, but not the page.
function centerOverlay(overlay) {
  const viewport = overlay.closest(".viewport");
  const [outer, inner] = [viewport.getBoundingClientRect(), overlay.getBoundingClientRect()];
  if (inner.left < outer.left + 40 || inner.right > outer.right - 20) viewport.scrollLeft += inner.left - outer.left - outer.width / 3;
  if (inner.top < outer.top || inner.bottom > outer.bottom - 20) viewport.scrollTop += inner.top - outer.top - outer.height / 2;
}

// revealMark scrolls each screen in container to its mark at index, or to its cursor if it has no marks.
function revealMark(container, index = 0) {
  for (const grid of container.querySelectorAll(".grid")) {
    const overlay = grid.querySelectorAll(".mark")[index] ?? grid.querySelector(".cursor");
    if (overlay) centerOverlay(overlay);
  }
}

// zoomScreens multiplies the font size of all screens by factor. Without one, it restores the automatic size.
function zoomScreens(factor) {
  const grid = [...document.querySelectorAll(".grid")].at(-1);
  if (!grid) return;
  const size = clamp(parseFloat(getComputedStyle(grid).fontSize) * factor, MIN_FONT_SIZE, MAX_FONT_SIZE);
  document.body.style.setProperty("--zoomed-font-size", factor ? `${size}px` : "");
  revealMark(document);
}

function toggleSidebars() {
  document.body.classList.toggle("wide");
  revealMark(document);
}

function createZoomControls() {
  return el(".zoom", { role: "group", "aria-label": "Zoom" },
    el("button", { "aria-label": "Zoom out", title: "Zoom out (-)", onclick: () => zoomScreens(1 / ZOOM_FACTOR) }, "−"),
    el("button", { "aria-label": "Zoom in", title: "Zoom in (+)", onclick: () => zoomScreens(ZOOM_FACTOR) }, "+"),
    el("button", { title: "Restore the automatic size (0)", onclick: () => zoomScreens() }, "Reset"),
    el("button.widen", { title: "Hide or show the lists of tests and steps (w)", onclick: toggleSidebars }, "Full width"));
}

function createSwatch(name, color) {
  const chip = el("i.swatch");
  chip.style.background = color;
  return el("span", null, chip, `${name} ${color}`);
}

// createInspector describes the cell of grid that a click or the arrow keys select.
function createInspector(grid, screenSet, screen) {
  const inspector = el(".inspector", { "aria-live": "polite" }, "Click a cell to see its style");
  let selected = null;
  function selectCell(x, y) {
    const [column, row] = [clamp(x, 0, screen.cols - 1), clamp(y, 0, screen.rows.length - 1)];
    const { text, styleIndex, start, end } = listCells(screenSet.rows[screen.rows[row]])[column] ?? { text: " ", start: column, end: column + 1 };
    selected?.overlay.remove();
    selected = { row, start, end, overlay: grid.appendChild(createOverlay("selected", { row, start, end })) };
    centerOverlay(selected.overlay);
    const style = screenSet.styles[styleIndex];
    const codePoints = [...text].map((c) => "U+" + c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0"));
    setChildren(inspector, el("b", null, `row ${row}, col ${start}`), el("code", null, `“${text}” ${codePoints.join(" ")}`),
      screen.text_only ? "its style was not recorded" : [el("b", null, style?.name ?? "blank"), style && [createSwatch("fg", style.fg), createSwatch("bg", style.bg)]]);
  }
  grid.onclick = (event) => {
    const area = grid.getBoundingClientRect();
    selectCell(Math.floor((event.clientX - area.left) / area.width * screen.cols), Math.floor((event.clientY - area.top) / area.height * screen.rows.length));
  };
  grid.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const { row, start, end } = selected ?? {};
    const targets = { ArrowLeft: [start - 1, row], ArrowRight: [end, row], ArrowUp: [start, row - 1], ArrowDown: [start, row + 1] };
    selectCell(...(selected ? targets[event.key] : screen.cursor));
  };
  return inspector;
}

function renderScreen(screenSet, screenIndex, { label, className = "", marks = [], markClass = "actual", onEnlarge }) {
  const screen = screenSet.screens[screenIndex];
  const rows = screen.rows.map((rowIndex) => el(".row", null, screenSet.rows[rowIndex].map(([text, styleIndex, width]) => {
    const span = el("span", null, text);
    span.style.cssText = `${screenSet.styles[styleIndex].css};width:${width}ch`;
    return span;
  })));
  const [cursorX, cursorY] = screen.cursor;
  const grid = el(".grid", { tabindex: 0, role: "group", "aria-label": `${label}; arrow keys inspect its cells` },
    rows,
    screen.shape && createOverlay(`cursor.${screen.shape}`, { row: cursorY, start: cursorX, end: cursorX + 1 }),
    marks.map((span) => createOverlay(`mark.${markClass}-mark`, span)));
  const markedRows = new Set(marks.map(({ row }) => row));
  const gutter = el(".gutter", { "aria-hidden": true }, screen.rows.map((_, row) => el(markedRows.has(row) ? ".marked" : "", null, `${row}`)));
  const viewport = el(".viewport", { tabindex: -1 }, el(".canvas", null, gutter, grid));
  viewport.style.cssText = `background:${screen.background};--cols:${screen.cols};--rows:${screen.rows.length}`;
  return el(`figure.terminal.${className}`, null,
    el("figcaption", null, el("b", null, label), el("span.title", null, screen.title),
      onEnlarge ? el("button.link", { onclick: onEnlarge }, "Enlarge") : el("span", null, `${screen.cols}×${screen.rows.length}`)),
    viewport, createInspector(grid, screenSet, screen));
}

// linkScrolling makes two viewports follow each other.
function linkScrolling(viewports) {
  const expectedPositions = new Map(); // of scrolls that this function caused, which must not propagate
  const getPosition = (viewport) => `${viewport.scrollLeft},${viewport.scrollTop}`;
  viewports.forEach((source, index) => {
    const target = viewports[1 - index];
    source.onscroll = () => {
      if (expectedPositions.get(source) === getPosition(source)) return;
      expectedPositions.delete(source);
      target.scrollTo(source.scrollLeft, source.scrollTop);
      expectedPositions.set(target, getPosition(target));
    };
  });
}

function renderDiff(diff) {
  const { spans, notes, screens } = diff;
  const pair = el(".pair", null,
    renderScreen(diff, 0, { label: "Expected", className: "expected", marks: spans, markClass: "expected" }),
    renderScreen(diff, 1, { label: "Actual", className: "actual", marks: spans }));
  linkScrolling([...pair.querySelectorAll(".viewport")]);
  const position = el("span.position", { "aria-live": "polite" });
  let spanIndex = 0;
  const describeSpan = () => setChildren(position, `${spanIndex + 1} of ${spans.length}: row ${spans[spanIndex].row}, col ${spans[spanIndex].start}`);
  function moveToSpan(offset) {
    spanIndex = (spanIndex + offset + spans.length) % spans.length;
    describeSpan();
    revealMark(pair, spanIndex);
  }
  if (spans.length) describeSpan();
  const cellCount = spans.reduce((sum, span) => sum + span.end - span.start, 0);
  return [
    notes.map((note) => el("p.caption.difference", null, el("code", null, note))),
    el("p.caption", null,
      cellCount && [el("span", null, `${cellCount} ${cellCount === 1 ? "cell differs" : "cells differ"}`), position],
      spans.length > 1 && [el("button.link", { onclick: () => moveToSpan(-1) }, "Previous"), el("button.link.next", { onclick: () => moveToSpan(1) }, "Next")],
      screens[0].text_only && !screens[1].text_only && el("span", null, "Styles are not compared")),
    pair];
}
