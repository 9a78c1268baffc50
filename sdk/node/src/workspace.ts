// Private directories for a test, as `isolate` gives in a .tui file.
import { toSnakeCase } from "./arguments.js";
import { call } from "./engine.js";
import type * as t from "./types.js";

/** Creates work and home directories, and copies paths into them. They last until remove, or this process's exit. */
export async function createWorkspace(paths: string[] = [], options: t.WorkspaceOptions = {}): Promise<t.Workspace> {
  const created = await call("default", "workspace.create", { ...toSnakeCase(options), paths });
  const remove = async () => {
    await call("default", "workspace.remove", { id: created.id });
  };
  return {
    id: created.id,
    workDirectory: created.work_directory,
    homeDirectory: created.home_directory,
    remove,
    [Symbol.asyncDispose]: remove,
  };
}
