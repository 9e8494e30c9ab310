import { Mask } from "./mask.ts";
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { MIB } from "../../base/text.ts";
import { timestamp } from "../../base/time.ts";
import type {
  AgentEvent,
  Annotations,
  LiveRecord,
  Phase,
  SourcedRecord,
  Stream,
} from "../../contract/records.ts";
import type { Line } from "./lines.ts";

const LF = 0x0a;
const NEWLINE = Uint8Array.of(LF);
const MAX_HELD_BYTES = 4 * MIB;
const encoder = new TextEncoder();
const scratch = new Uint8Array(MIB);

export interface LiveSink {
  /** While false, live records are not even built. */
  readonly wanted: boolean;
  /** Wants only the agent's own lines, known or not, each with its text. */
  readonly sourced?: boolean;
  /** `offset` is the position in the file just after the record's source line. */
  emit(record: LiveRecord | SourcedRecord, offset: number): void;
  /** The file has grown. */
  onWrite?(): void;
}

interface TranscriptOptions {
  /** 0 is no limit. */
  maxBytes: number;
  live?: LiveSink;
  mask?: Mask;
}

interface TranscriptFault {
  reason: "transcript_limit" | "transcript_io_error";
  message: string;
}

export interface AgentLine {
  /** Without its newline. */
  bytes: Uint8Array;
  /** A piece of an overlong line, which the next one continues. */
  partial?: boolean;
  events: readonly AgentEvent[];
}

/** What goes to the file in one write. */
interface Batch {
  bytes: Uint8Array;
  /** Its live records, each with the position in `bytes` at which its line ends. */
  live?(): Iterable<[LiveRecord | SourcedRecord, number]>;
}

/**
 * One attempt's JSON-lines file. Writes are synchronous, so a fast printer is slowed by its pipe
 * instead of filling memory. Nothing here throws: after a fault, later lines are dropped.
 */
export class Transcript {
  /** Records pass it here. Whoever reads a process's streams applies it to those. */
  readonly mask: Mask;
  readonly #abort = new AbortController();
  #file?: Deno.FsFile;
  #fault?: TranscriptFault;
  #size = 0;
  #midLine = false;
  /** Our own records, waiting for an agent's overlong line to end so as not to land inside it. */
  #held = { batches: [] as Batch[], bytes: 0 };

  private constructor(private readonly path: string, private readonly options: TranscriptOptions) {
    this.mask = options.mask ?? new Mask();
  }

  static open(path: string, options: TranscriptOptions): Transcript {
    const transcript = new Transcript(path, options);
    transcript.#attempt("open", () => {
      Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      transcript.#file = Deno.openSync(path, { create: true, append: true, mode: 0o600 });
      transcript.#size = transcript.#file.statSync().size;
    });
    return transcript;
  }

  /** Aborts on a fault, so that the process can be ended. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get fault(): TranscriptFault | undefined {
    return this.#fault;
  }

  record<K extends keyof Annotations>(kind: K, fields: Annotations[K]): void {
    this.#annotate({ bytes: encoder.encode(`${annotation(kind, this.mask.data(fields))}\n`) });
  }

  outputLines(phase: Phase, stream: Stream, lines: readonly Line[]): void {
    if (this.#fault) return;
    const start = `${annotation("output", { phase, stream }).slice(0, -1)},"text":`;
    let json = "";
    for (const { text, partial } of lines) {
      json += start + JSON.stringify(text) + (partial ? ',"partial":true}\n' : "}\n");
    }
    const bytes = this.#midLine ? encoder.encode(json) : encodeBriefly(json);
    if (this.options.live?.sourced) return this.#annotate({ bytes });
    this.#annotate({
      bytes,
      *live() {
        let end = 0;
        for (const { text } of lines) {
          end = bytes.indexOf(LF, end) + 1;
          yield [{ type: "command.output", phase, stream, text }, end];
        }
      },
    });
  }

  /** Stores an agent's lines byte for byte. */
  agentLines(lines: readonly AgentLine[]): void {
    const sourced = this.options.live?.sourced;
    this.#append({
      bytes: Buffer.concat(
        lines.flatMap(({ bytes, partial }) => partial ? bytes : [bytes, NEWLINE]),
      ),
      *live() {
        let end = 0;
        for (const { bytes, partial, events } of lines) {
          end += bytes.length + (partial ? 0 : 1);
          for (const record of sourced ? withSource(events, bytes) : events.filter(isLive)) {
            yield [record, end];
          }
        }
      },
    });
    if (!this.#midLine) this.#release();
  }

  close(): void {
    this.#release();
    this.#attempt("close", () => this.#file?.close());
    this.#file = undefined;
  }

  #annotate(batch: Batch): void {
    this.#held.batches.push(batch);
    this.#held.bytes += batch.bytes.length;
    if (!this.#midLine || this.#held.bytes > MAX_HELD_BYTES) this.#release();
  }

  #release(): void {
    const { batches } = this.#held;
    this.#held = { batches: [], bytes: 0 };
    if (this.#midLine) this.#write(NEWLINE);
    for (const batch of batches) this.#append(batch);
  }

  #append({ bytes, live }: Batch): void {
    if (this.#fault || !this.#file) return;
    const { maxBytes, live: sink } = this.options;
    const start = this.#size;
    const room = maxBytes > 0 ? Math.max(0, maxBytes - start) : Infinity;
    const fits = bytes.length <= room;
    this.#write(fits ? bytes : bytes.subarray(0, bytes.subarray(0, room).lastIndexOf(LF) + 1));
    if (live && sink?.wanted) {
      for (const [record, end] of live()) {
        if (start + end <= this.#size) sink.emit(record, start + end);
      }
    }
    if (!fits) this.#overflow(maxBytes);
  }

  #overflow(maxBytes: number): void {
    const record = annotation("transcript_limit", { max_bytes: maxBytes });
    this.#write(encoder.encode(`${this.#midLine ? "\n" : ""}${record}\n`));
    this.#fail(
      "transcript_limit",
      `The transcript passed ${maxBytes} bytes. Make the step print less, ` +
        "or raise transcript_max_bytes",
    );
  }

  #write(bytes: Uint8Array): void {
    const file = this.#file;
    if (!file || this.#fault || bytes.length === 0) return;
    this.#attempt("write", () => {
      for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
      this.#size += bytes.length;
      this.#midLine = bytes.at(-1) !== LF;
    });
    this.options.live?.onWrite?.();
  }

  #attempt(verb: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      const message = `Cannot ${verb} the transcript ${this.path}: ${messageOf(error)}`;
      this.#fail("transcript_io_error", message);
    }
  }

  #fail(reason: TranscriptFault["reason"], message: string): void {
    this.#fault ??= { reason, message };
    this.#abort.abort();
  }
}

/** The bytes last only until the next call. A flood's worth of buffers would outrun the collector. */
function encodeBriefly(text: string): Uint8Array {
  const { read, written } = encoder.encodeInto(text, scratch);
  return read === text.length ? scratch.subarray(0, written) : encoder.encode(text);
}

function annotation(kind: keyof Annotations, fields: object): string {
  return JSON.stringify({ type: `vincent.${kind}`, ts: timestamp(Date.now()), ...fields });
}

function isLive(event: AgentEvent): event is AgentEvent & LiveRecord {
  return !["agent.result", "agent.error", "agent.raw"].includes(event.type);
}

function withSource(events: readonly AgentEvent[], line: Uint8Array): SourcedRecord[] {
  const raw = new TextDecoder().decode(line);
  return events.filter((event) => event.type === "agent.raw" || isLive(event))
    .map((event) => ({ ...event, raw }) as SourcedRecord);
}
