import { Buffer } from "node:buffer";
import { invalid, messageOf, VincentError } from "../../base/errors.ts";
import { KIB, MIB } from "../../base/text.ts";
import { after } from "../../base/timer.ts";

const ARRIVAL_MS = 30_000;
const MAX_DEPTH = 32;
const JSON_TYPE = /^[^/\s]+\/([^;\s]+\+)?json\s*(;|$)/i;

/** The request's one JSON document, or undefined if the body is empty. */
export async function readJson(request: Request, large: boolean): Promise<unknown> {
  const bytes = await readBytes(request, large);
  if (bytes.length === 0) return undefined;
  const type = request.headers.get("content-type");
  if (type && !JSON_TYPE.test(type)) {
    throw new VincentError("unsupported_media_type", `the body must be JSON, not ${type}`, {
      hint: "Send Content-Type: application/json.",
    });
  }
  const document = parse(bytes);
  assertPlain(document, 0);
  return document;
}

export function readBytes(request: Request, large: boolean): Promise<Uint8Array> {
  return readUpTo(request, large ? 4 * MIB : 64 * KIB, tooLarge);
}

export async function readUpTo(request: Request, limit: number, refusal: (limit: number) => Error) {
  const bytes = await receive(request, limit);
  if (bytes) return bytes;
  throw refusal(limit);
}

/** Takes in a body that nobody wants: many clients read no answer until they have sent it all. */
export async function discardBody(request: Request): Promise<void> {
  if (request.body && !request.bodyUsed) await receive(request, 0).catch(() => {});
}

export function tooLarge(limit: number, what = "the body"): VincentError {
  const size = limit < MIB ? `${limit / KIB} KiB` : `${limit / MIB} MiB`;
  return new VincentError(
    "payload_too_large",
    `${what} is over the limit of ${size} (${limit} bytes)`,
  );
}

/** Reads a body to its end, keeping no more than `limit` bytes. Undefined if there were more. */
async function receive({ body }: Request, limit: number): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const sink = new WritableStream<Uint8Array>({
    write(chunk) {
      if ((size += chunk.length) <= limit) chunks.push(chunk);
    },
  });
  const { promise: late, resolve } = Promise.withResolvers<"late">();
  using _timer = after(ARRIVAL_MS, () => resolve("late"));
  const fault = await Promise.race([body?.pipeTo(sink).catch(() => "broken"), late]);
  if (size > limit) return undefined;
  if (!fault) return Buffer.concat(chunks);
  throw fault === "late"
    ? new VincentError("request_timeout", "the body did not arrive within 30 s")
    : new VincentError("invalid_json", "the body broke off before its end");
}

function parse(bytes: Uint8Array): unknown {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new VincentError("invalid_json", `the body is not valid JSON: ${messageOf(error)}`);
  }
}

/** The schemas would drop a `__proto__` without a word, and deep nesting would overflow the stack. */
function assertPlain(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw invalid(`the body is nested more than ${MAX_DEPTH} levels deep`);
  if (Object.hasOwn(value, "__proto__")) throw invalid('"__proto__" cannot be used as a key');
  for (const member of Object.values(value)) assertPlain(member, depth + 1);
}
