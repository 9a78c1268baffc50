import { existsSync } from "node:fs";
import { join } from "node:path";

/** Returns the path of this package's binary for the current platform, if it has one. */
export function findBundledBinary(): string | undefined {
  const name = process.platform === "win32" ? "tui-test.exe" : "tui-test";
  const path = join(import.meta.dirname, "../binaries", `${process.platform}-${process.arch}`, name);
  return existsSync(path) ? path : undefined;
}
