import { dirname, sep } from "node:path";
import { fileURLToPath } from "node:url";

const LIBRARY_DIRECTORY = dirname(fileURLToPath(import.meta.url)) + sep;
const STACK_FRAME = /^ +at (?:async )?(?:.*? \()?((?:file:\/\/|\/|[A-Za-z]:[\\/]).*):(\d+):\d+\)?$/gm;

/** Returns FILE:LINE of the innermost frame of stack that is in neither this library nor a dependency. */
export function findUserLocation(stack = ""): string | undefined {
  for (const [, source = "", line] of stack.matchAll(STACK_FRAME)) {
    const path = source.startsWith("file:") ? fileURLToPath(source) : source;
    if (!path.startsWith(LIBRARY_DIRECTORY) && !/[\\/]node_modules[\\/]/.test(path)) {
      return `${path}:${line}`;
    }
  }
  return undefined;
}
