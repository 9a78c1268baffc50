// Searches the screens and the output of all of a test's sessions.

const MATCHES_PER_PAGE = 200;
const CONTEXT_BEFORE = 20; // characters of a match's line that the list shows
const CONTEXT_AFTER = 200;

const getOutputText = (session) => (session.outputText ??= session.output.map(({ text }) => text).join(""));

function getExcerpt(text, offset) {
  const before = text.slice(Math.max(offset - CONTEXT_BEFORE - 1, 0), offset).split("\n").at(-1);
  const prefix = before.length > CONTEXT_BEFORE ? "…" + before.slice(1) : before;
  return (prefix + text.slice(offset, offset + CONTEXT_AFTER).split("\n")[0]).trim();
}

// findScreenMatches yields a match each time that a matching row appears.
function* findScreenMatches(session, pattern) {
  const offsets = session.rows.map((runs) => getRowText(runs).search(pattern));
  let previousRows = [];
  for (const { time, screen } of session.frames) {
    const rows = session.screens[screen].rows.filter((rowIndex) => offsets[rowIndex] >= 0);
    for (const rowIndex of rows) {
      const previousIndex = previousRows.indexOf(rowIndex);
      if (previousIndex >= 0) previousRows.splice(previousIndex, 1);
      else yield { session, time, source: "screen", rowIndex, offset: offsets[rowIndex] };
    }
    previousRows = rows;
  }
}

function* findOutputMatches(session, pattern) {
  let [chunkIndex, chunkEnd] = [-1, 0];
  for (const { index, 0: text } of getOutputText(session).matchAll(pattern)) {
    while (chunkEnd <= index) chunkEnd += session.output[++chunkIndex].text.length;
    yield { session, time: session.output[chunkIndex].time, source: "output", offset: index, length: text.length };
  }
}

class SearchPanel {
  // onSelect is called with a match.
  constructor(sessions, onSelect) {
    Object.assign(this, { sessions, onSelect, pattern: null, matches: [] });
    this.input = el("input.search", {
      type: "search", placeholder: "Search screens and output   /", "aria-label": "Search screens and output",
      oninput: () => this.runSearch(), onkeydown: (event) => { if (event.key === "Enter") this.selectMatch(this.selectedIndex + 1); },
    });
    this.results = el(".matches");
  }

  // searchFor selects the first match in session, and reports whether there is one.
  searchFor(text, session) {
    this.input.value = text;
    this.runSearch();
    const index = this.matches.findIndex((match) => match.session === session);
    if (index >= 0) this.selectMatch(index);
    return index >= 0;
  }

  runSearch() {
    const pattern = this.input.value ? new RegExp(this.input.value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu") : null;
    const findMatches = (session) => [...findScreenMatches(session, pattern), ...findOutputMatches(session, pattern)].sort((a, b) => a.time - b.time);
    Object.assign(this, { pattern, matches: pattern ? this.sessions.flatMap(findMatches) : [], selectedIndex: -1, listedCount: MATCHES_PER_PAGE });
    this.render();
  }

  selectMatch(index) {
    if (!this.matches.length) return;
    this.selectedIndex = index % this.matches.length;
    this.listedCount = Math.max(this.listedCount, Math.min(this.selectedIndex + 1, this.listedCount + MATCHES_PER_PAGE));
    this.render();
    this.onSelect(this.matches[this.selectedIndex]);
  }

  render() {
    const { matches, sessions, results } = this;
    if (!this.pattern) return setChildren(results);
    const incomplete = sessions.filter((session) => session.output_truncated || session.warning);
    const outputCount = matches.reduce((count, { source }) => count + (source === "output"), 0);
    const summary = matches.length ? `${matches.length - outputCount} on screen, ${outputCount} in the output` : "No matches";
    const hadFocus = results.contains(document.activeElement);
    setChildren(results, el("p", { role: "status" }, summary, matches.length > this.listedCount && `; listing the first ${this.listedCount}`),
      incomplete.map(({ id, warning }) => el("p.incomplete", null,
        `Session ${id}: ${warning ? "its output is not in this page" : "its output was cut to the last 2 MiB"}, so matches may be missing.`)),
      matches.slice(0, this.listedCount).map((match, index) => this.renderMatch(match, index)),
      matches.length > this.listedCount && el("button.link.more", { onclick: () => { this.listedCount += MATCHES_PER_PAGE; this.render(); } }, "List more"));
    if (hadFocus) results.querySelector("[aria-current=true]")?.focus();
  }

  renderMatch({ session, time, source, rowIndex, offset }, index) {
    const excerpt = getExcerpt(source === "output" ? getOutputText(session) : getRowText(session.rows[rowIndex]), offset);
    const origin = [this.sessions.length > 1 && session.id, source, formatTimestamp(time)].filter(Boolean).join(" · ");
    return el("button.match", { title: excerpt, "aria-current": index === this.selectedIndex, onclick: () => this.selectMatch(index) },
      el("code", null, excerpt), el("span.secondary", null, origin));
  }
}
