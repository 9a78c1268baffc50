// One session: its timeline, steps, screens and output.

const STEP_HEIGHT = 30; // pixels; only the steps in view are in the document
const MAX_IDLE_MS = 1000; // playback skips the rest of a longer time without a new frame
const MIN_STEP_MS = 250; // playback slows a shorter step down to this, so that it can be seen
const MAX_EQUAL_COLS = 60; // of two wider screens, one is enlarged
const MAX_TIMELINE_BARS = 500;

// findLastIndexAtMost searches items, which are sorted by key. It returns 0 if none qualifies.
function findLastIndexAtMost(items, key, value) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle][key] <= value) low = middle + 1;
    else high = middle;
  }
  return Math.max(low - 1, 0);
}

class SessionView {
  // failure is null unless it happened in this session. onChange is called when getState changes.
  constructor(session, failure, search, onChange) {
    Object.assign(this, { session, failure, search, onChange, animationID: null, enlargedScreen: "after" });
    this.panel = el(".panel", { role: "tabpanel" });
    this.tabs = el(".tabs", { role: "tablist" });
    this.tabLabels = { diff: failure?.diff && "Expected and actual", step: session.steps.length && "Before and after", playback: "Playback", output: "Output" };
    this.sidebar = el(".sidebar", null, this.createStepList());
    this.node = el("section.session", null, this.createTimeline(),
      el(".columns", null, this.sidebar, el(".view", null, el(".toolbar", null, this.tabs, createZoomControls()), this.panel)));
  }

  // getState returns the parameters of the URL.
  getState() {
    return { step: this.session.steps[this.stepIndex]?.number, time: !this.isAtStep && this.time.toFixed(3), tab: this.tab };
  }

  // restoreState defaults to the failure, or else to the last step.
  restoreState({ step, time, tab }) {
    const { steps, duration } = this.session;
    const stepIndex = steps.findIndex(({ number }) => number === Number(step));
    if (Number(time) >= 0) this.seek(Math.min(Number(time), duration));
    else if (stepIndex >= 0) this.selectStep(stepIndex);
    else if (this.failure?.step >= 0) this.selectStep(this.failure.step);
    else if (steps.length) this.selectStep(steps.length - 1);
    if (this.time === undefined || this.failure?.step < 0 && stepIndex < 0 && !time) this.seek(duration);
    if (Object.hasOwn(this.tabLabels, tab) && this.tabLabels[tab]) this.showTab(tab);
    else if (this.failure?.diff && stepIndex < 0) this.showTab("diff");
  }

  createTimeline() {
    const { steps, markers, crash, duration } = this.session;
    const setPosition = (node, start, end) => {
      node.style.left = `${start / duration * 100}%`;
      if (end !== undefined) node.style.width = `${(end - start) / duration * 100}%`;
      return node;
    };
    const stride = Math.ceil(steps.length / MAX_TIMELINE_BARS);
    const bars = steps.map((step, i) => (step.error || i % stride === 0) &&
      setPosition(el(step.error ? ".failed" : "", { title: step.line, onclick: () => this.selectStep(i) }), step.start, step.end));
    const pins = [...markers, ...(crash ? [{ kind: "crash", label: crash.cause, time_ms: crash.time }] : [])].map(({ kind, label, time_ms: time }) =>
      setPosition(el(`button.pin.${kind === "crash" ? kind : ""}`, { title: label, "aria-label": `${kind}: ${label}`, onclick: () => this.seek(time) }), time));
    this.scrubber = el("input.scrubber", {
      type: "range", min: 0, max: duration, step: "any", "aria-label": "Time", oninput: () => this.seek(this.scrubber.valueAsNumber),
    });
    this.playButton = el("button.play", { "aria-label": "Play", onclick: () => this.togglePlayback() });
    this.clock = el("span.clock");
    return el(".timeline", null, this.playButton, el(".track", null, el(".pins", null, pins), el(".bars", null, bars), this.scrubber), this.clock);
  }

  createStepList() {
    this.stepRows = el(".rows");
    this.stepRows.style.height = `${this.session.steps.length * STEP_HEIGHT}px`;
    this.stepList = el(".steps", { role: "listbox", tabindex: 0, "aria-label": "Steps", onscroll: () => this.renderSteps() }, this.stepRows);
    return this.stepList;
  }

  renderSteps() {
    const firstIndex = Math.max(Math.floor(this.stepList.scrollTop / STEP_HEIGHT) - 5, 0);
    setChildren(this.stepRows, this.session.steps.slice(firstIndex, firstIndex + 80).map((step, offset) => {
      const index = firstIndex + offset;
      const row = el(`.step.${step.error ? "failed" : ""}`,
        { role: "option", id: `step-${index}`, "aria-selected": index === this.stepIndex, title: step.line, onclick: () => this.selectStep(index) },
        el("span.number", null, `${step.number}`), el("code", null, step.line), el("span.secondary", null, formatDuration(step.end - step.start)));
      row.style.cssText = `top:${index * STEP_HEIGHT}px;height:${STEP_HEIGHT}px`;
      return row;
    }));
    this.stepList.setAttribute("aria-activedescendant", `step-${this.stepIndex}`);
  }

  // setTime selects the step that was running at time, unless it is given stepIndex.
  setTime(time, stepIndex) {
    Object.assign(this, { time, isAtStep: stepIndex !== undefined, stepIndex: stepIndex ?? findLastIndexAtMost(this.session.steps, "start", time) });
    this.scrubber.value = time;
    this.clock.textContent = `${formatTimestamp(time)} / ${formatTimestamp(this.session.duration)}`;
    const top = this.stepIndex * STEP_HEIGHT;
    this.stepList.scrollTop = clamp(this.stepList.scrollTop, top + 2 * STEP_HEIGHT - this.stepList.clientHeight, top - STEP_HEIGHT);
    this.renderSteps();
  }

  selectStep(index) {
    const { steps } = this.session;
    if (!steps.length) return;
    const stepIndex = clamp(index, 0, steps.length - 1);
    this.setTime(steps[stepIndex].end, stepIndex);
    this.showTab("step");
  }

  seek(time) {
    this.setTime(time);
    this.showTab("playback");
  }

  getFrameIndex() { return findLastIndexAtMost(this.session.frames, "time", this.time); }

  moveByFrames(count) {
    const { frames } = this.session;
    this.seek(frames[clamp(this.getFrameIndex() + count, 0, frames.length - 1)].time);
  }

  // togglePlayback plays from the selected step or time, or from the beginning if the screen does not change after that.
  togglePlayback() {
    if (this.animationID) return this.pause();
    const { frames, steps, duration } = this.session;
    this.seek(this.isAtStep ? steps[this.stepIndex].start : this.time);
    const remainingFrames = frames.slice(this.getFrameIndex());
    if (remainingFrames.every(({ screen }) => screen === remainingFrames[0].screen)) this.seek(0);
    this.playButton.setAttribute("aria-label", "Pause");
    const startTime = this.time;
    let previousTick = performance.now();
    const advance = (tick) => {
      const frameIndex = this.getFrameIndex();
      const stepEnd = steps[this.stepIndex + 1]?.start ?? duration;
      const speed = clamp((stepEnd - (steps[this.stepIndex]?.start ?? 0)) / MIN_STEP_MS, 0.001, 1);
      let time = this.time + Math.max(tick - previousTick, 0) * speed;
      if (time - Math.max(frames[frameIndex].time, startTime) > MAX_IDLE_MS) time = frames[frameIndex + 1]?.time ?? duration;
      previousTick = tick;
      this.setTime(Math.min(time, duration));
      if (this.getFrameIndex() !== frameIndex) this.renderPanel();
      if (this.time >= duration) this.pause();
      else this.animationID = requestAnimationFrame(advance);
    };
    this.animationID = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.animationID);
    this.animationID = null;
    this.playButton.setAttribute("aria-label", "Play");
    this.onChange();
  }

  showTab(tab, match) {
    this.tab = tab;
    this.pause();
    const hadFocus = this.tabs.contains(document.activeElement);
    setChildren(this.tabs, Object.entries(this.tabLabels).map(([name, label]) => label &&
      el("button", { role: "tab", "data-tab": name, "aria-selected": name === tab, onclick: () => this.showTab(name) }, label)));
    if (hadFocus) this.tabs.querySelector("[aria-selected=true]").focus();
    this.renderPanel(match);
  }

  showMatch(match) {
    this.setTime(match.time);
    this.showTab(match.source === "output" ? "output" : "playback", match);
  }

  renderPanel(match) {
    const renderers = {
      diff: () => renderDiff(this.failure.diff), step: () => this.renderStep(), playback: () => this.renderFrame(), output: () => this.renderOutput(match),
    };
    const { scrollLeft = 0, scrollTop = 0 } = this.panel.querySelector(".single .viewport") ?? {};
    this.panel.style.setProperty("--panel-top", `${this.panel.offsetTop}px`);
    setChildren(this.panel, renderers[this.tab]());
    this.panel.querySelector(".single .viewport")?.scrollTo(scrollLeft, scrollTop);
    if (!this.animationID) revealMark(this.panel);
    const mark = this.panel.querySelector(".output mark");
    mark?.parentNode.scrollTo(0, mark.offsetTop - mark.parentNode.clientHeight / 3);
  }

  renderStep() {
    const { session } = this;
    const step = session.steps[this.stepIndex];
    const after = session.screens[step.after];
    const locator = this.stepIndex === this.failure?.step && this.failure.locator;
    const positions = locator ? [...locator.locations, ...locator.mismatches.map(({ location }) => location)] : [];
    const outcome = { className: step.error ? "actual" : "", marks: joinCells(positions.filter(({ row }) => row < after.rows.length)) };
    const captions = [
      el("p.caption", null, el("code", null, step.line), step.error && el("span.error", null, step.error.split("\n")[0])),
      step.location && el("p.caption.source", null, el("span", null, step.location), step.source && el("code", null, step.source))];
    if (step.before === step.after) {
      return [captions, el(".single", null, renderScreen(session, step.after, { label: `Before and after, unchanged · ${formatTimestamp(step.end)}`, ...outcome }))];
    }
    const isWide = after.cols > MAX_EQUAL_COLS;
    const getEnlarger = (name) => isWide && this.enlargedScreen !== name && (() => { this.enlargedScreen = name; this.renderPanel(); });
    return [captions, el(`.pair.${isWide ? `enlarge-${this.enlargedScreen}` : ""}`, null,
      renderScreen(session, step.before, { label: `Before · ${formatTimestamp(step.start)}`, onEnlarge: getEnlarger("before") }),
      renderScreen(session, step.after, { label: `After · ${formatTimestamp(step.end)}`, onEnlarge: getEnlarger("after"), ...outcome }))];
  }

  renderFrame() {
    const { frames, warning } = this.session;
    const { time, screen } = frames[this.getFrameIndex()];
    const marks = this.search.pattern ? findSpans(this.session, screen, this.search.pattern) : [];
    const label = `Frame ${this.getFrameIndex() + 1} of ${frames.length} · ${formatTimestamp(time)}`;
    return [warning && el("p.caption", null, warning), el(".single", null, renderScreen(this.session, screen, { label, marks, markClass: "match" }))];
  }

  renderOutput(match) {
    const { output_truncated: isTruncated, warning } = this.session;
    const text = getOutputText(this.session);
    const end = match && match.offset + match.length;
    return [el("p.caption", null, warning || (isTruncated ? "The last 2 MiB of the output. The trace has more." : "All printed text, including what scrolled away or was erased")),
      el("pre.output", { tabindex: 0 }, match ? [text.slice(0, match.offset), el("mark", null, text.slice(match.offset, end)), text.slice(end)] : text)];
  }
}
