import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { ReplyParser } from "../lib/replies.js";
import { withTerminal } from "brisk-tui-test/test";
import "./setup.js";

test("replies parse the same wherever the stream is split", () => {
  const attachment = { key: "value", size: 4 };
  const stream = Buffer.from(`{"id":1}\n${JSON.stringify({ id: 2, attachment, result: {} })}\né\n{{"id":3}\n`);
  for (let size = 1; size <= stream.length; size++) {
    const parser = new ReplyParser();
    const replies = [];
    for (let offset = 0; offset < stream.length; offset += size) {
      replies.push(...parser.feed(stream.subarray(offset, offset + size)));
    }
    assert.deepEqual(replies, [{ id: 1 }, { id: 2, attachment, result: { value: "é\n{" } }, { id: 3 }]);
  }
});

test("a long output arrives whole", () =>
  withTerminal({ shell: "bash" }, async (terminal) => {
    await terminal.exec(`yes 'wörld "1"' | head -n 30000; echo end`);
    const outputs = await Promise.all([terminal.getOutput(), terminal.getExitCode(), terminal.getOutput()]);
    const expected = 'wörld "1"\n'.repeat(30000) + "end";
    assert.deepEqual(outputs, [expected, 0, expected]);
  }));
