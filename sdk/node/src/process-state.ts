// What a child inherits from this process. Node decodes the environment and the working directory as
// UTF-8, and replaces other bytes with U+FFFD, so those are read again as bytes and sent as base64.
import { readFileSync, realpathSync } from "node:fs";
import { UsageError } from "./errors.js";

const REPLACEMENT_CHARACTER = "\uFFFD";

/** Returns a file of Linux's /proc/self with one character for each byte, or undefined on other systems. */
function readProcessFile(name: string): string | undefined {
  try {
    return readFileSync(`/proc/self/${name}`, "latin1");
  } catch {
    return undefined;
  }
}

export function getUmask(): number {
  const octal = readProcessFile("status")?.match(/^Umask:\t(\d+)/m)?.[1];
  // process.umask() clears the umask for a moment, which affects the files that other threads create.
  return octal ? Number.parseInt(octal, 8) : process.umask();
}

export function encodeDirectory(): { dir?: string; dir_base64?: string } {
  try {
    const dir = process.cwd();
    return dir.includes(REPLACEMENT_CHARACTER) ? { dir_base64: realpathSync.native(".", "base64") } : { dir };
  } catch {
    return {}; // a deleted directory must not make close fail
  }
}

export function encodeEnvironment(): { env?: string[]; env_base64?: string[] } {
  const env = Object.entries(process.env).map(([key, value]) => `${key}=${value}`);
  const lossyEntry = env.find((entry) => entry.includes(REPLACEMENT_CHARACTER));
  if (lossyEntry === undefined || process.platform === "win32") {
    return { env };
  }
  const initialEntries = readProcessFile("environ")?.split("\0");
  if (!initialEntries) {
    const [name] = lossyEntry.split("=", 1);
    throw new UsageError(`the variable ${name} is not UTF-8, so Node cannot pass it on; delete it from process.env`);
  }
  const bytesByEntry = new Map(
    initialEntries.map((entry) => Buffer.from(entry, "latin1")).map((bytes) => [bytes.toString(), bytes]),
  );
  return { env_base64: env.map((entry) => (bytesByEntry.get(entry) ?? Buffer.from(entry)).toString("base64")) };
}

/** Refuses an unpaired surrogate, which has no UTF-8 form, in what is passed to a program. */
export function checkWellFormed(args: { program?: unknown; args?: unknown; env?: unknown; cwd?: unknown }): void {
  for (const key of ["program", "args", "env", "cwd"] as const) {
    if ([args[key]].flat().some((text) => typeof text === "string" && !text.isWellFormed())) {
      throw new UsageError(`${key} has an unpaired surrogate, which cannot be passed to a program`);
    }
  }
}
