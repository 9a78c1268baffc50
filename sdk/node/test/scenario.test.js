// Runs the checks that every library shares.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TuiTest } from "brisk-tui-test";
import scenario from "../../scenario.json" with { type: "json" };
import "./setup.js";

const toCamelCase = (name) => name.replace(/_(.?)/g, (_, letter) => letter.toUpperCase());
const buildLocator = (terminal, chain = []) => chain.reduce((target, link) => callMethod(terminal, target, link), terminal);

function callMethod(terminal, target, { call, args = [], options }) {
  let values = args.map((arg) => (arg.locator ? buildLocator(terminal, arg.locator) : arg));
  if (call === "run") {
    values = [values[0], values.slice(1)];
  }
  if (options) {
    values.push(Object.fromEntries(Object.entries(options).map(([key, value]) => [toCamelCase(key), value])));
  }
  return target[toCamelCase(call)](...values);
}

/** Returns actual with only the keys that expected has, at every depth. */
function selectExpectedKeys(expected, actual) {
  if (Array.isArray(expected)) {
    return actual.map((item, i) => selectExpectedKeys(expected[i], item));
  }
  return typeof expected === "object"
    ? Object.fromEntries(Object.keys(expected).map((key) => [key, selectExpectedKeys(expected[key], actual[key])]))
    : actual;
}

for (const { name, steps } of scenario.cases) {
  test(name, async () => {
    const terminal = TuiTest.ephemeral();
    for (const step of steps) {
      const result = callMethod(terminal, buildLocator(terminal, step.on), step);
      if (step.error_kind) {
        await assert.rejects(
          result,
          (error) => error.kind === step.error_kind && error.message.includes(step.error_message ?? ""),
        );
      } else if ("expected" in step) {
        assert.deepEqual(selectExpectedKeys(step.expected, await result), step.expected);
      } else {
        await result;
      }
    }
  });
}
