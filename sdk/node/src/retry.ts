import { performance } from "node:perf_hooks"; // a test's fake timers replace the global ones
import { setTimeout } from "node:timers/promises";
import { checkKeys } from "./arguments.js";
import { ExpectationError, TuiTestError } from "./errors.js";
import type { WaitOptions } from "./types.js";

const MIN_INTERVAL_MS = 5;
const MAX_INTERVAL_MS = 100;

/** Calls block until it neither throws nor returns false. After the timeout, 5000 by default, it throws the last error. */
export async function waitUntilPasses(block: () => unknown, options: WaitOptions = {}): Promise<void> {
  checkKeys(options, ["timeout"]);
  const deadline = performance.now() + (options.timeout ?? 5000);
  for (let interval = MIN_INTERVAL_MS; ; interval = Math.min(2 * interval, MAX_INTERVAL_MS)) {
    try {
      if ((await block()) === false) {
        throw new Error("waitUntilPasses: the block returned false");
      }
      return;
    } catch (error) {
      const isMisuse = error instanceof TuiTestError && !(error instanceof ExpectationError);
      if (isMisuse || !(performance.now() < deadline)) {
        throw error;
      }
    }
    await setTimeout(Math.min(interval, Math.max(deadline - performance.now(), 0)));
  }
}
