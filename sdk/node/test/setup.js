// Gives each test file an empty home and directory of its own.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { closeAll } from "brisk-tui-test";

const home = realpathSync(mkdtempSync(join(tmpdir(), "tui-test-node-")));
process.env.HOME = home;
process.env.TUI_TEST_HOME = join(home, "state");
delete process.env.GITHUB_ACTIONS; // some tests run tests that fail
process.chdir(home);

afterEach(closeAll);
after(() => rmSync(home, { recursive: true }));
