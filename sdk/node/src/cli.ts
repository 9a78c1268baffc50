#!/usr/bin/env node
// The tui-test command that npm puts on the PATH. It runs the bundled binary, and forwards signals and the exit code.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { findBundledBinary } from "./binary.js";
import { InternalError } from "./errors.js";

function exitWithError(message: string): never {
  console.error(`tui-test: ${message}`);
  process.exit(new InternalError(message).exitCode);
}

const binary =
  findBundledBinary() ??
  exitWithError(`this package has no program for ${process.platform}-${process.arch}; build one from source`);
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  // A terminal sends Ctrl+C to both processes, so forwarding SIGINT would deliver it twice.
  process.on(signal, () => (signal === "SIGINT" && isatty(0)) || child.kill(signal));
}
child.on("error", (error) => exitWithError(error.message));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
