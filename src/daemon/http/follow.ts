import { invalid, messageOf, VincentError } from "../../base/errors.ts";
import { KIB, MIB } from "../../base/text.ts";
import { delay } from "../../base/timer.ts";
import { FOLLOW_PROTOCOL, type Instalment } from "../../contract/following.ts";
import type { Query } from "../../contract/operations.ts";
import { serveTranscript, type TranscriptPart } from "../../engine/tasks/work-product.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Daemon } from "../daemon.ts";

const [USUAL_TAIL, LONGEST_TAIL] = [256 * KIB, 4 * MIB];
/** Between instalments. Nobody can read a flood, so there it is longer. */
const [REST_MS, FLOOD_REST_MS] = [50, 500];

type Asked = Query<"task_transcript">;

/** One transcript. Each throws the refusal that a plain request would get. */
export interface Source {
  run(): RunRecord;
  read(query: Asked): Promise<TranscriptPart>;
}

export function isUpgrade({ headers }: Request): boolean {
  return headers.get("upgrade")?.toLowerCase() === "websocket";
}

/**
 * Sends a transcript as it grows. It always comes from the file, an instalment at a time, so a slow
 * client holds nothing here but its offset.
 */
export function followTranscript(daemon: Daemon, request: Request, asked: Asked, source: Source) {
  if (asked.tail !== undefined && (asked.tail < 1 || asked.tail > LONGEST_TAIL)) {
    throw invalid(`tail must be from 1 to ${LONGEST_TAIL} to follow a transcript`);
  }
  const { socket, response } = upgrade(request);
  const closed = new AbortController();
  socket.onclose = () => closed.abort();
  socket.onopen = async () => {
    const signal = AbortSignal.any([closed.signal, daemon.drained]);
    try {
      await relay(daemon, socket, asked, source, signal);
    } catch (error) {
      // A page is not told the status of a refused upgrade, so refusals come this way.
      const { code, message, hint } = error instanceof VincentError
        ? error
        : new VincentError("internal", `cannot read the transcript: ${messageOf(error)}`);
      send(socket, { error: { code, message, hint } });
    }
    socket.close();
  };
  return response;
}

function upgrade(request: Request) {
  try {
    return Deno.upgradeWebSocket(request, { protocol: FOLLOW_PROTOCOL });
  } catch (cause) {
    const hint = `Open a WebSocket with the subprotocol ${FOLLOW_PROTOCOL}.`;
    throw invalid(`cannot follow the transcript: ${messageOf(cause)}`, { hint, cause });
  }
}

async function relay(
  { engine: { live, store } }: Daemon,
  socket: WebSocket,
  { offset = 0, tail = USUAL_TAIL, format }: Asked,
  source: Source,
  signal: AbortSignal,
): Promise<void> {
  const { id, transcript_path, adapter } = source.run();
  // A cancel ends a run on the record while its program may still have last words.
  const isOver = () => !live.get(id) && store.runs.get(id)?.state !== "running";
  using news = new Latch(signal);
  using answered = new Latch(signal);
  using _writes = live.output.onWrite(id, news.set);
  using _runs = live.onChange((run) => run.id === id && news.set());
  using _events = store.events.subscribe(() => live.get(id) || news.set());
  socket.onmessage = answered.set;

  for (let isFirst = true; !signal.aborted; isFirst = false) {
    const ended = isOver();
    // A run is recorded a moment before its file is made.
    const read = (from: Asked) =>
      ended || !transcript_path
        ? source.read({ ...from, format })
        : serveTranscript(transcript_path, adapter, { ...from, format });
    const { text, next_offset, skipped } = await newest(read, offset, tail);
    if (isFirst || ended || next_offset > offset) {
      send(socket, { text, next_offset, skipped, ended });
      if (ended) return;
      offset = next_offset;
      await answered.wait();
    }
    await delay(skipped ? FLOOD_REST_MS : REST_MS, signal);
    await news.wait();
  }
}

/** What follows `offset` or, if that is more than `tail` bytes, the end of it. */
async function newest(
  read: (from: Asked) => Promise<TranscriptPart | undefined>,
  offset: number,
  tail: number,
) {
  let part = await read({ offset });
  if (part && part.nextOffset - offset > tail) {
    await part.body.cancel();
    part = await read({ tail });
  }
  if (!part) return { text: "", next_offset: offset, skipped: false };
  const text = await new Response(part.body).text();
  return { text, next_offset: part.nextOffset, skipped: part.start > offset };
}

function send(socket: WebSocket, instalment: Instalment): void {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(instalment));
}

/** Remembers that something has happened until that is waited for. An abort ends every wait. */
class Latch implements Disposable {
  #next = Promise.withResolvers<void>();
  readonly set = () => this.#next.resolve();

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener("abort", this.set);
  }

  async wait(): Promise<void> {
    if (!this.signal.aborted) await this.#next.promise;
    this.#next = Promise.withResolvers();
  }

  [Symbol.dispose](): void {
    this.signal.removeEventListener("abort", this.set);
  }
}
