// One test: its failure, its commands and its sessions.

const STATUS_ICONS = { failed: "✕", flaky: "!", unchecked: "?", passed: "✓", skipped: "–" };

const createStatusIcon = (status) => el(`span.icon.${status}`, { role: "img", "aria-label": status }, STATUS_ICONS[status]);

function createCommand(label, text) {
  const code = el("code", null, text);
  const copyButton = el("button", {
    onclick() {
      getSelection().selectAllChildren(code);
      navigator.clipboard?.writeText(text).then(() => { copyButton.textContent = "Copied"; }, () => {}); // it is selected anyway
    },
  }, "Copy");
  return el(".command", null, el("span", null, label), code, copyButton);
}

class TestView {
  // onChange is called when getState changes.
  constructor(test, { failure, sessions = [], context = {} }, onChange) {
    Object.assign(this, { test, failure, onChange, sessions: assignIDs(sessions), sessionView: null });
    this.search = new SearchPanel(sessions, (match) => this.openSession(match.session).showMatch(match));
    this.sessionPicker = el(".sessions");
    this.sessionContainer = el("");
    this.nodes = [
      el(".heading", null, createStatusIcon(test.status), el("h1", null, test.name),
        el("span.secondary", null, `${test.status}${test.attempts > 1 ? ` after ${test.attempts} attempts` : ""} · ${formatDuration(test.duration_ms)}`)),
      failure ? this.renderFailure() : test.error && el("p.caption", null, test.error),
      test.warnings && el("section.warnings", null, createDefinitionList(test.warnings.map((warning) => ["Warning", warning]))),
      !sessions.length && test.status === "passed" && el("p.caption", null, "This test's playback was not kept."),
      el(".commands", null, test.rerun && createCommand("Rerun", test.rerun), (test.traces || []).map((path) => createCommand("Trace", path))),
      Object.keys(context).length && createDefinitionList(Object.entries(context)), this.sessionPicker, this.sessionContainer];
  }

  getState() { return this.sessionView && { session: this.sessionView.session.id, ...this.sessionView.getState() }; }

  // restoreState needs the nodes to be in the document.
  restoreState(state) {
    const { sessions, failure } = this;
    const session = sessions.find(({ id }) => id === state.session) ?? sessions[failure?.session] ?? sessions[0];
    if (session) {
      this.openSession(session).restoreState(state);
    } else if (failure?.diff) {
      setChildren(this.sessionContainer, el(".toolbar", null, createZoomControls()), renderDiff(failure.diff));
      revealMark(this.sessionContainer);
    }
  }

  // openSession returns the session's view, on which the caller selects a step or a time.
  openSession(session) {
    if (this.sessionView?.session === session) return this.sessionView;
    const { sessions, failure, search } = this;
    const focusedElement = document.activeElement;
    this.sessionView?.pause();
    this.sessionView = new SessionView(session, sessions[failure?.session] === session ? failure : null, search, this.onChange);
    this.sessionView.sidebar.prepend(search.input, search.results);
    setChildren(this.sessionContainer, this.sessionView.node);
    if (!this.sessionPicker.children.length && sessions.length > 1) {
      setChildren(this.sessionPicker, sessions.map((item) => el("button", { onclick: () => this.openSession(item).restoreState({}) }, `${item.id}: ${item.command}`)));
    }
    [...this.sessionPicker.children].forEach((button, index) => button.setAttribute("aria-pressed", sessions[index] === session));
    focusedElement?.focus({ preventScroll: true }); // moving the search panel blurs it
    return this.sessionView;
  }

  renderFailure() {
    const { summary, message, location, line, source, comparison, diff, program, activity, notes = [] } = this.failure;
    const { expected, actual } = (!diff && comparison) || {};
    const crashed = [this.sessions[this.failure.session], ...this.sessions].find((session) => session?.crash);
    return el("section.failure", null, el("h2", null, summary), message && el("pre.message", { tabindex: 0 }, message), createDefinitionList([
      ["At", [location, source || line].filter(Boolean).join("  ")],
      ["Expected", expected], ["Actual", actual],
      ...notes.map((note) => ["Note", note]),
      ["Program", program && `${program.name}, ${activity}`],
      ["Crash", crashed && el("button.link", { onclick: () => this.showCrash(crashed), title: "Show where it was printed" }, crashed.crash.cause)],
    ]));
  }

  showCrash(session) {
    const { cause, time } = session.crash;
    if (!this.search.searchFor(cause.replace(/…$/, ""), session)) this.openSession(session).seek(time);
  }
}
