// Locators that query the semantic tree, on a Textual program with Termwright's probe.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { TuiTest } from "brisk-tui-test";
import "./setup.js";

const getToolPath = (name) => join(import.meta.dirname, "../../../.cache/tools/bin", name);

test("a form by role", async () => {
  const terminal = TuiTest.ephemeral();
  await terminal.run(getToolPath("termwright-probe"), [getToolPath("textual-form")]);
  const send = (await terminal.tree({ timeout: 60_000 })).find((node) => node.name === "Send");
  await terminal.getByRole("application").getByRole("textbox", { name: "user" }).fill("ada");
  await terminal.getByRole("checkbox").check();
  await terminal.getByRef(send.ref).click();
  await terminal.getByTestId("sent").getByText("ada, 0 characters, remember=True").expect();
  await terminal.getByRole("checkbox", { state: ["checked"] }).uncheck();
  assert.ok((await terminal.getByRole("checkbox").location()).node.states.includes("unchecked"));
  await terminal.press("Ctrl+Q"); // after SIGHUP, the probe would leave its temporary directory
  await terminal.waitExit();
});
