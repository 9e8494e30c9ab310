import type { Mask, MaskStream } from "../../process/transcript/mask.ts";
import type { AgentLine } from "../../process/transcript/transcript.ts";
import { type Json, object, string } from "../stream/json.ts";

const encoder = new TextEncoder();

export interface ReadLine extends AgentLine {
  /** Absent for a part of an overlong line. */
  text?: string;
  message: Json;
}

/** A few characters of prose that an agent streams, and where they are in its message. */
interface Fragment {
  holder: Json;
  key: string;
  /** Fragments of one sort that follow each other make one text. */
  sort: unknown;
}

/**
 * Masks an agent's lines on their way to the transcript. Its adapter reads them unmasked, since a
 * reply can hand a tool's input back to the agent.
 */
export class MaskedLines {
  readonly #overlong: MaskStream;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  /** Lines whose fragments may end in the beginning of a secret. */
  #held: { line: ReadLine; text: string; sort: unknown }[] = [];
  /** Events are made of lines, so until a line has had a secret, no event has. */
  #hasSeenSecret = false;

  constructor(private readonly mask: Mask) {
    this.#overlong = mask.stream();
  }

  /** The lines that can be stored now. */
  push(lines: readonly ReadLine[]): readonly AgentLine[] {
    if (this.mask.isEmpty) return lines;
    const ready: AgentLine[] = [];
    for (const line of lines) {
      const fragment = fragmentIn(line.message);
      if (this.#held[0] && this.#held[0].sort !== fragment?.sort) ready.push(...this.end());
      if (fragment) ready.push(...this.#hold(line, fragment));
      else ready.push(this.#masked(line));
    }
    return ready;
  }

  end(): AgentLine[] {
    this.#rewrite(this.mask.text(this.#joined));
    return this.#held.splice(0).map(({ line }) => this.#masked(line));
  }

  get #joined(): string {
    return this.#held.map(({ text }) => text).join("");
  }

  #hold(line: ReadLine, { holder, key, sort }: Fragment): AgentLine[] {
    this.#held.push({ line, text: string(holder[key]), sort });
    const { masked, undecided } = this.mask.split(this.#joined);
    this.#rewrite(masked + undecided);
    let decided = masked.length;
    const count = this.#held.filter(({ text }) => (decided -= text.length) >= 0).length;
    return this.#held.splice(0, count).map(({ line }) => this.#masked(line));
  }

  /** Gives the last line that is held all of `whole`, unless their fragments spell that already. */
  #rewrite(whole: string): void {
    if (whole === this.#joined) return;
    this.#hasSeenSecret = true;
    this.#held = this.#held.map(({ line, sort }, at, { length }) => {
      const text = at === length - 1 ? whole : "";
      return { line: withFragment(line, text), text, sort };
    });
  }

  #masked(line: ReadLine): AgentLine {
    if (line.text === undefined) return this.#maskedPart(line);
    const text = this.mask.text(line.text);
    this.#hasSeenSecret ||= text !== line.text;
    if (!this.#hasSeenSecret) return line;
    const bytes = text === line.text ? line.bytes : encoder.encode(text);
    return { bytes, events: this.mask.data(line.events) };
  }

  #maskedPart(line: AgentLine): AgentLine {
    const text = this.#overlong.push(this.#decoder.decode(line.bytes, { stream: !!line.partial }));
    return { ...line, bytes: encoder.encode(line.partial ? text : text + this.#overlong.end()) };
  }
}

function fragmentIn(message: Json): Fragment | undefined {
  const { params, assistantMessageEvent, subtype } = message;
  const at = (holder: Json, sort: unknown, ...keys: string[]) => {
    const key = keys.find((key) => typeof holder[key] === "string");
    return key && sort ? { holder, key, sort } : undefined;
  };
  if (params) {
    const { content, sessionUpdate } = object(object(params).update);
    return at(object(content), sessionUpdate, "text");
  }
  if (assistantMessageEvent) {
    return at(object(assistantMessageEvent), object(assistantMessageEvent).type, "delta");
  }
  return subtype === "delta" ? at(message, message.type, "text") : undefined;
}

function withFragment(line: ReadLine, fragment: string): ReadLine {
  const message = structuredClone(line.message);
  const { holder, key } = fragmentIn(message)!;
  Object.assign(holder, { [key]: fragment });
  const text = JSON.stringify(message);
  return { ...line, message, text, bytes: encoder.encode(text) };
}
