// The steps of driver.py, through the Node library.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { TuiTest } from "../../sdk/node/lib/index.js";

const t = new TuiTest("node");
const start = { restart: true, profile: { scrollback: Number(process.argv[2]) } };

const known = {
  "open --restart --shell bash --cols {} --rows {}": (cols, rows) => t.open({ shell: "bash", cols, rows, ...start }),
  "run --restart sh -c {}": (line) => t.run("sh", ["-c", line], start),
  "run --restart termwright-probe textual-form": () => t.run("termwright-probe", ["textual-form"], start),
  restart: () => t.restart(),
  close: () => t.close(),
  text: () => t.text(),
  "text --full": () => t.text({ full: true }),
  "text --styles": () => t.text({ styles: true }),
  state: () => t.state(),
  "cells 0 0 {} {}": (w, h) => t.cells(0, 0, w, h),
  "get command": () => t.getCommand(),
  "get output": () => t.getOutput(),
  "get output --tail 10": () => t.getOutput({ tail: 10 }),
  "get exit-code": () => t.getExitCode(),
  "get cwd": () => t.getCwd(),
  "get cursor": () => t.getCursor(),
  "get size": () => t.getSize(),
  "get viewport": () => t.getViewport(),
  "get title": () => t.getTitle(),
  "get clipboard": () => t.getClipboard(),
  "get bells": () => t.getBellCount(),
  "get bell-events": () => t.getBellEvents(),
  read: () => t.read(),
  "packed-screen": () => t.packedScreen(),
  "get modes": () => t.getModes(),
  "get colors": () => t.getColors(),
  "get panes": () => t.getPanes(),
  "expect pane {}": (title) => t.expectPane(title),
  "expect text {} --pane {}": (text, pane) => t.getByText(text, { pane }).expect(),
  "expect lines --line -2 {}": (text) => t.expectLines([text], { line: -2 }),
  "expect file {} --contains {}": (path, contains) => t.expectFile(path, { contains }),
  "expect progress 50": () => t.expectProgress({ percent: 50 }),
  "color-scheme dark": () => t.setColorScheme("dark"),
  "record pause": () => t.pauseRecording(),
  "record resume": () => t.resumeRecording(),
  "trace finish passed": () => t.finishTrace(),
  interrupt: () => t.interrupt(),
  "find text {}": (text) => t.getByText(text).locations(),
  "find text --regex {}": (text) => t.getByText(text, { regex: true }).locations(),
  "find text --full {}": (text) => t.getByText(text, { full: true }).locations(),
  "count {}": (text) => t.getByText(text).count(),
  "highlight text {}": (text) => t.getByText(text).highlight(),
  tree: () => t.tree(),
  "tree --timeout 30000": () => t.tree({ timeout: 30000 }),
  "expect text {}": (text) => t.getByText(text).expect(),
  "expect text --not {}": (text) => t.getByText(text).expect({ not: true }),
  "expect output {}": (text) => t.expectOutput(text),
  "expect exit-code 0": () => t.expectExitCode(0),
  "expect snapshot screen -u": () => t.expectSnapshot("screen", { update: true }),
  "expect snapshot screen": () => t.expectSnapshot("screen"),
  "expect mode wraparound": () => t.expectMode("wraparound"),
  "expect cursor --x 2 --y {}": (y) => t.expectCursor({ x: 2, y }),
  "expect colors --palette 16=#000000": () => t.expectColors({ palette: [[16, "#000000"]] }),
  "expect title {}": (text) => t.expectTitle(text),
  "expect bell 1": () => t.expectBellCount(1),
  "expect clean": () => t.expectClean(),
  "wait text {}": (text) => t.getByText(text).wait(),
  "wait title {}": (text) => t.waitTitle(text),
  "wait command": () => t.waitCommand(),
  "wait idle": () => t.waitIdle(),
  "wait ready": () => t.waitReady(),
  "wait input": () => t.waitInput(),
  "wait bell": () => t.waitBell(),
  "wait exit": () => t.waitExit(),
  "wait clipboard {}": (text) => t.waitClipboard(text),
  "screenshot {}": (path) => t.screenshot(path),
  "mark here": () => t.mark("here"),
  "trace save {}": (path) => t.saveTrace(path),
  "record start {}": (path) => t.startRecording(path),
  "record stop": () => t.stopRecording(),
  "scroll up 5": () => t.scroll(5),
  "scroll down 5": () => t.scroll(-5),
  "resize {} {}": (cols, rows) => t.resize(cols, rows),
  "submit {}": (text) => t.submit(text),
  "exec {}": (text) => t.exec(text),
  "signal INT": () => t.signal("INT"),
  kill: () => t.kill(),
  "type {}": (text) => t.type(text),
  "write {}": (text) => t.write(text),
  "paste {}": (text) => t.paste(text),
  "paste --file {}": (path) => t.paste(readFileSync(path, "utf8")),
  "key press {}": (key) => t.press(key),
  "key down {}": (key) => t.keyboard.down(key),
  "key repeat {}": (key) => t.keyboard.repeat(key),
  "key up {}": (key) => t.keyboard.up(key),
  "focus in": () => t.focus(),
  "mouse click 1 1": () => t.mouse.click(1, 1),
  "mouse move 2 2": () => t.mouse.move(2, 2),
  "mouse down 1 1": () => t.mouse.down(1, 1),
  "mouse up 1 1": () => t.mouse.up(1, 1),
  "mouse drag 1 1 5 1": () => t.mouse.drag(1, 1, 5, 1),
  "mouse scroll up": () => t.mouse.scroll("up"),
  "click text {}": (text) => t.getByText(text).click(),
  "fill {} --role textbox --name user": (text) => t.getByRole("textbox", { name: "user" }).fill(text),
  "check --role checkbox": () => t.getByRole("checkbox").check(),
  "uncheck --role checkbox": () => t.getByRole("checkbox").uncheck(),
};

async function mean(steps, repeats) {
  if (steps.some(({ line }) => !(line in known))) {
    return 0;
  }
  const began = performance.now();
  for (let i = 0; i < repeats; i++) {
    for (const { line, args } of steps) {
      await known[line](...args);
    }
  }
  return (performance.now() - began) / 1000 / repeats;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(await mean(...JSON.parse(line).slice(1)));
}
await t.close();
