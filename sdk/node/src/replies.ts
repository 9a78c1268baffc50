// Parses the engine's output: a JSON line for each reply, then any attachment's bytes.
import type { Failure } from "./wire.js";

export interface Reply {
  id: number;
  result?: { warning?: string };
  error?: { message: string; data?: Failure };
  attachment?: { key: string; size: number };
}

const NEWLINE = 0x0a;

export class ReplyParser {
  /** The chunks of an unfinished line or attachment. */
  #parts: Buffer[] = [];
  #partsSize = 0;
  /** The reply whose attachment is being received. */
  #incompleteReply: Reply | undefined;

  /** Returns the replies that chunk completes. It throws if a line is not JSON. */
  feed(chunk: Buffer): Reply[] {
    const replies: Reply[] = [];
    for (let rest = chunk; rest.length > 0;) {
      const attachment = this.#incompleteReply?.attachment;
      const end = attachment ? attachment.size - this.#partsSize : rest.indexOf(NEWLINE) + 1;
      if (end === 0 || end > rest.length) {
        this.#parts.push(rest);
        this.#partsSize += rest.length;
        break;
      }
      const text = this.#takeText(rest.subarray(0, end));
      rest = rest.subarray(end);
      const reply = this.#incompleteReply ?? (JSON.parse(text) as Reply);
      if (attachment) {
        reply.result = { ...reply.result, [attachment.key]: text };
      }
      this.#incompleteReply = reply.attachment && !attachment ? reply : undefined;
      if (!this.#incompleteReply) {
        replies.push(reply);
      }
    }
    return replies;
  }

  #takeText(lastPart: Buffer): string {
    const data = this.#parts.length === 0 ? lastPart : Buffer.concat([...this.#parts, lastPart]);
    this.#parts = [];
    this.#partsSize = 0;
    return data.toString();
  }
}
