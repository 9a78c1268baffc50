// The page: the list of tests, the URL and the keyboard.

const URL_UPDATE_DELAY_MS = 50; // browsers limit the rate of history updates
const STATUSES = Object.keys(STATUS_ICONS);

const { title, run } = JSON.parse(document.querySelector("script.suite").textContent);
const detailScripts = document.querySelectorAll("script.detail");
const tests = assignIDs(run.tests.map((test, index) => ({ ...test, index }))).sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
const namePrefix = findCommonPrefix(tests.map(({ name }) => name));

const main = el("main", { tabindex: -1 });
const testList = el(".tests", { tabindex: -1 });
const filterInput = el("input", { type: "search", placeholder: "Filter tests", "aria-label": "Filter tests", oninput: applyFilters });
const statusButtons = STATUSES.filter((status) => run[status]).map((status) =>
  el(`button.count.${status}`, { value: status, title: `List only ${status} tests`, onclick: () => toggleStatusFilter(status) }, `${run[status]} ${status}`));
let statusFilter = "";
let selectedTestID;
let testView = null;
let urlTimer;

// findCommonPrefix returns the directories, file and suites with which all names start.
function findCommonPrefix(names) {
  const segments = (names[0] ?? "").split(/(?<=\/|::| > )/).slice(0, -1);
  while (!names.every((name) => name.startsWith(segments.join("")))) segments.pop();
  return segments.join("");
}

function getListedTests() {
  const query = filterInput.value.toLowerCase();
  return tests.filter(({ name, status }) => (!statusFilter || status === statusFilter) && name.toLowerCase().includes(query));
}

function formatFragment(state) {
  const entries = Object.entries({ ...state, filter: filterInput.value, status: statusFilter }).filter(([, value]) => value);
  return "#" + new URLSearchParams(entries);
}

function scheduleURLUpdate() {
  clearTimeout(urlTimer);
  urlTimer = setTimeout(() => history.replaceState(null, "", formatFragment({ test: selectedTestID, ...testView?.getState() })), URL_UPDATE_DELAY_MS);
}

// renderTestList makes the list one tab stop, inside which the arrow keys move.
function renderTestList() {
  const listedTests = getListedTests();
  const tabStop = listedTests.find(({ id }) => id === selectedTestID) ?? listedTests[0];
  const hadFocus = testList.contains(document.activeElement);
  setChildren(testList, !listedTests.length && el("p.caption", null, "No test matches the filter."), listedTests.map((test) =>
    el("a", { href: formatFragment({ test: test.id }), tabindex: test === tabStop ? 0 : -1, "aria-current": test.id === selectedTestID },
      createStatusIcon(test.status),
      el("span.test-name", null, test.id.slice(namePrefix.length).split(/(?<=[/_:])/).map((part) => [part, el("wbr")])),
      test.warnings && el("span.count.flaky", null, "warning"), el("span.secondary", null, formatDuration(test.duration_ms)))));
  for (const button of statusButtons) button.setAttribute("aria-pressed", button.value === statusFilter);
  const link = testList.querySelector("[tabindex='0']");
  link?.scrollIntoView({ block: "nearest" });
  if (hadFocus) link?.focus();
}

function applyFilters() {
  renderTestList();
  scheduleURLUpdate();
}

function toggleStatusFilter(status) {
  statusFilter = statusFilter === status ? "" : status;
  applyFilters();
}

function loadFromURL() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  filterInput.value = state.filter ?? "";
  statusFilter = STATUSES.includes(state.status) ? state.status : "";
  selectedTestID = state.test ?? getListedTests()[0]?.id;
  testView?.sessionView?.pause();
  const test = tests.find(({ id }) => id === selectedTestID);
  testView = test && new TestView(test, JSON.parse(detailScripts[test.index].textContent), scheduleURLUpdate);
  setChildren(main, testView?.nodes ?? (state.test && el("p.unknown-test", null, `This report has no test named “${state.test}”.`)));
  testView?.restoreState(state);
  renderTestList();
  clearTimeout(urlTimer);
}

function moveByTests(count) {
  const listedTests = getListedTests();
  const test = listedTests[listedTests.findIndex(({ id }) => id === selectedTestID) + count];
  if (!test) return;
  history.pushState(null, "", formatFragment({ test: test.id }));
  loadFromURL();
}

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

document.onkeydown = (event) => {
  const { key, target } = event;
  if (key === "Escape") return target.blur?.();
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("[type=search]") || key === " " && target.matches("button") || target.matches("pre") && key.startsWith("Arrow")) return;
  const view = testView?.sessionView;
  const moveVertically = (count) => (testList.contains(target) ? moveByTests(count) : view?.selectStep(view.stepIndex + count));
  const action = {
    ArrowDown: () => moveVertically(1), ArrowUp: () => moveVertically(-1),
    ArrowRight: () => view?.moveByFrames(1), ArrowLeft: () => view?.moveByFrames(-1),
    " ": () => view?.togglePlayback(), "/": () => testView?.search.input.focus(),
    "+": () => zoomScreens(ZOOM_FACTOR), "-": () => zoomScreens(1 / ZOOM_FACTOR), 0: () => zoomScreens(), w: toggleSidebars,
    j: () => moveByTests(1), k: () => moveByTests(-1), t: toggleTheme,
  }[key];
  if (!action) return;
  event.preventDefault();
  action();
};

const shortcuts = [["↑ ↓", "step"], ["← →", "frame"], ["Space", "play"], tests.length > 1 && ["j k", "test"]];
const obsoleteSnapshots = run.obsolete_snapshots ?? [];
document.body.append(
  el("header", null, el("button.skip", { onclick: () => main.focus() }, "Skip to the test"),
    el("b.brand", null, "tui-test"), el("span.name", null, title), statusButtons, el("span.secondary", null, formatDuration(run.duration_ms)),
    el(".shortcuts", null, shortcuts.map((shortcut) => shortcut && el("span", null, el("kbd", null, shortcut[0]), shortcut[1]))),
    el("button", { onclick: toggleTheme, title: "Switch between light and dark (t)" }, "Theme")),
  el(".body", null,
    (tests.length > 1 || obsoleteSnapshots.length) && el("nav", { "aria-label": "Tests" }, filterInput, namePrefix && el(".prefix", null, namePrefix), testList,
      obsoleteSnapshots.length && el("details", null, el("summary", null, `Obsolete snapshots: ${obsoleteSnapshots.length}`),
        el("pre", null, obsoleteSnapshots.join("\n")))),
    main));
onhashchange = loadFromURL;
onpopstate = () => clearTimeout(urlTimer); // a pending update must not overwrite the new URL
loadFromURL();
