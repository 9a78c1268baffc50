// The functions that a flow calls in its page. This is one expression, and defines no globals.
(() => {
  const root = document.querySelector("[data-terminal-root]");
  const variable = (element, name) => element.style.getPropertyValue(name).trim();

  // A row's text, with the number of cells that each part is styled to fill.
  function part(node) {
    if (node.nodeType === Node.TEXT_NODE) return { text: /^[ \t\r\n]*$/.test(node.data) ? "" : node.data };
    const width = node.style?.width ?? "";
    const cells = width.includes("--term-cell-width") ? Math.round(width.match(/\*\s*([\d.]+)/)?.[1] ?? 1) : 0;
    return { cells, parts: [...node.childNodes].map(part) };
  }

  function entries(parent) {
    return [...parent.children].flatMap((element) => {
      const data = element.dataset;
      if (element.matches(".term-row")) return { cols: data.aittyLineCols, row: part(element) };
      if (element.matches(".xterm-rows > div")) return { row: { text: element.textContent } };
      if (!element.matches(".term-wide-row-block")) return entries(element);
      return { cols: variable(element, "--aitty-wide-block-cols"), kind: data.aittyWideBlockKind, entries: entries(element) };
    });
  }

  function html() {
    const copy = document.implementation.createHTMLDocument().importNode(root, true); // where nothing loads or runs
    for (const element of copy.querySelectorAll("*")) {
      for (const { name, value } of [...element.attributes]) {
        if (name.startsWith("data-v-") || (name === "style" && /--term-(cell-width|row-height)\s*:/.test(value))) element.removeAttribute(name);
      }
    }
    for (const row of copy.querySelectorAll(".term-scrollback-row")) {
      if (!row.textContent.trim()) row.remove();
    }
    return copy.innerHTML.replace(/\s+/g, " ").replaceAll("> <", "><").trim();
  }

  function look() {
    if (!root) return null;
    const grid = root.querySelector(".term-grid, .xterm-rows") ?? root;
    const size = (name) => grid.dataset[name] ?? (variable(grid, `--term-${name}`) || root.dataset[name]);
    const found = entries(grid);
    return { cols: size("cols"), rows: size("rows"), entries: found, text: found.length ? "" : root.innerText, html: html(), raw: root.innerHTML };
  }

  // The box of the first occurrence of some text, in any letter case.
  function boxOfText(text) {
    const fold = (words) => words.replace(/\s/g, " ").toLowerCase();
    const holds = (element) => element.checkVisibility() && fold(element.textContent).includes(fold(text));
    let element = holds(document.body) ? document.body : null;
    for (let inner = element; inner; inner = [...inner.children].find(holds)) element = inner;
    if (!element || !fold(element.innerText ?? element.textContent).includes(fold(text))) return null;
    element.scrollIntoViewIfNeeded();
    const range = document.createRange();
    range.selectNodeContents(element);
    for (const node of element.childNodes) {
      const start = node.nodeType === Node.TEXT_NODE ? fold(node.data).indexOf(fold(text)) : -1;
      if (start < 0) continue;
      range.setStart(node, start);
      range.setEnd(node, Math.min(start + text.length, node.length));
      break;
    }
    return range.getClientRects()[0];
  }

  // The middle of what is in view of a selector's first match, or of some text.
  function locate(selector, text) {
    const element = selector ? document.querySelector(selector) : null;
    element?.scrollIntoViewIfNeeded();
    const box = selector ? element?.getBoundingClientRect() : boxOfText(text);
    if (!box?.width || !box.height) return null;
    const middle = (from, to, limit) => (Math.max(from, 0) + Math.min(to, limit)) / 2;
    return { x: middle(box.left, box.right, innerWidth), y: middle(box.top, box.bottom, innerHeight) };
  }

  return { look, locate };
})()
