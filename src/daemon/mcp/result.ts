import type { CallToolResult } from "@modelcontextprotocol/server";
import { Buffer } from "node:buffer";
import { parseObject } from "../../agents/stream/json.ts";
import { type ErrorExtras, VincentError } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import type { Logger } from "../../base/logger.ts";
import { headBytes, KIB } from "../../base/text.ts";
import type { ErrorEnvelope } from "../../contract/operations.ts";

const LIMIT = 256 * KIB;

/** A failure with a code that only tools have. */
export class ToolError extends Error {
  override name = "ToolError";
  readonly details?: Record<string, string>;
  readonly hint?: string;

  constructor(readonly code: string, message: string, { details, hint }: ErrorExtras = {}) {
    super(message);
    this.details = details;
    this.hint = hint;
  }
}

export function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

/** A failure is a result, which the model reads; a protocol error might never reach it. */
export function faultResult(fault: unknown, log: Logger): CallToolResult {
  const known = fault instanceof ToolError || fault instanceof VincentError;
  if (!known) log.error("tool failed", { error: Deno.inspect(fault) });
  const { code, message, details, hint } = known
    ? fault
    : new ToolError("internal", "internal error; the cause is in the daemon's log");
  const envelope: ErrorEnvelope = { error: { code, message, details, hint } };
  return { ...textResult(JSON.stringify(envelope)), isError: true };
}

/** A tool has no headers, and a model cannot count bytes, so the note names the offset. */
export function transcriptPaging(head: string, query: Record<string, string> = {}): string {
  if (query.tail !== undefined || query.format === "normalized") {
    return "Ask for a smaller `query.tail`, or page through the raw format by `query.offset`.";
  }
  // From the start of the line that was cut, unless that line fills the page.
  const read = head.slice(0, head.lastIndexOf("\n") + 1) || head;
  const offset = Number(query.offset ?? 0) + Buffer.byteLength(read);
  return `Go on with \`query.offset\` ${offset}, or read the end with \`query.tail\`.`;
}

/** `paging` says how to go on from what was kept. */
export async function resultOf(
  response: Response,
  paging: (head: string) => string,
): Promise<CallToolResult> {
  const { text, cut } = await readHead(response);
  if (response.ok) {
    return textResult(cut ? `${text}\n[Cut at ${LIMIT / KIB} KiB. ${paging(text)}]` : text || "{}");
  }
  if (isRecord(parseObject(text).error)) return { ...textResult(text), isError: true };
  throw new ToolError(`http_${response.status}`, text || response.statusText);
}

/** Stops reading at the limit, since a transcript can be far larger than memory should be. */
async function readHead({ body }: Response): Promise<{ text: string; cut: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    if ((size += chunk.length) > LIMIT) break;
  }
  // A few bytes more, so that the cut falls between characters.
  const text = Buffer.concat(chunks, Math.min(size, LIMIT + 4)).toString();
  return size > LIMIT ? { text: headBytes(text, LIMIT), cut: true } : { text, cut: false };
}
