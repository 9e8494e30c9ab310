import { MaskedLines, type ReadLine } from "./masked-lines.ts";
import type { AgentEvent } from "../../contract/records.ts";
import { Tail } from "../../process/transcript/lines.ts";
import type { Transcript } from "../../process/transcript/transcript.ts";
import type { Reader } from "../adapter.ts";
import { closingEvents, eventsOf, LINE_CUT } from "../stream/events.ts";
import { type Json, parseObject } from "../stream/json.ts";
import { ByteLines, type Line, lineText } from "../stream/lines.ts";

/** A line of the agent's, once it is stored. */
interface Heard {
  message: Json;
  /** It is the agent's final result. */
  final: boolean;
  callsTool?: boolean;
  /** The model wrote it, and so has read the prompt. */
  isAnswer?: boolean;
}

/** Reads an agent's stdout, and stores it, but for its secrets, byte for byte in one write per chunk. */
export class StdoutRecorder {
  readonly prose = new Tail();
  /** Whether a line was too long to read. */
  cut = false;
  readonly #splitter = new ByteLines();
  readonly #masked: MaskedLines;

  constructor(private readonly transcript: Transcript, private readonly reader: Reader) {
    this.#masked = new MaskedLines(transcript.mask);
  }

  write(chunk: Uint8Array): Heard[] {
    return this.#store(this.#splitter.push(chunk));
  }

  end(): void {
    this.#store(this.#splitter.end());
    this.transcript.agentLines(this.#masked.end());
    this.#keepProse(closingEvents(this.reader));
  }

  #store(lines: readonly Line[]): Heard[] {
    if (lines.length === 0) return [];
    const read = lines.map((line) => this.#read(line));
    const kept = read.filter(({ message }) => !this.reader.isFragment?.(message));
    this.transcript.agentLines(this.#masked.push(kept));
    if (lines.some((line) => line.kind === "rest")) {
      this.cut = true;
      this.transcript.record("error", { error: LINE_CUT });
    }
    return read;
  }

  #read(line: Line): Heard & ReadLine {
    const { bytes, kind } = line;
    if (kind !== "whole") {
      return { bytes, partial: kind === "piece", events: [], message: {}, final: false };
    }
    const text = lineText(line);
    const message = parseObject(text);
    const events = eventsOf(this.reader, message, text);
    this.#keepProse(events);
    const final = this.reader.finished && events.some((event) => event.type === "agent.result");
    const callsTool = events.some((event) => event.type === "agent.tool_use");
    const isAnswer = callsTool || events.some(({ type }) => /output|thinking/.test(type));
    return { bytes, text, events, message, final, callsTool, isAnswer };
  }

  #keepProse(events: readonly AgentEvent[]): void {
    for (const event of events) {
      if (event.type === "agent.output") this.prose.add(`${event.text ?? ""}\n`);
    }
  }
}
