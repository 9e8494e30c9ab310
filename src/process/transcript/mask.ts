import { isRecord } from "../../base/json.ts";
import type { Secret } from "./secrets.ts";

/** How much of a secret's beginning must end a text for that to count as a secret cut short. */
const CUT_LENGTH = { plain: 8, beforeEllipsis: 4 };

/** Masks a text that comes in pieces. */
export interface MaskStream {
  /** Holds back an end that may turn out to begin a secret. */
  push(text: string): string;
  end(): string;
}

/** Puts `[masked NAME]` in the place of secrets. */
export class Mask {
  /** What replaces each way of writing a secret. */
  readonly #labels = new Map<string, string>();
  readonly #secrets: Secret[] = [];
  #compiled?: RegExp;

  constructor(secrets: readonly Secret[] = []) {
    this.add(secrets);
  }

  add(secrets: readonly Secret[]): void {
    for (const secret of secrets) {
      const label = `[masked ${secret.name.replace(/[^\w.-]/g, "_")}]`;
      const placed = (text: string) => secret.onlyInUrl ? `:${text}@` : text;
      for (const spelling of spellingsOf(secret.value)) {
        this.#labels.set(placed(spelling), placed(label));
      }
    }
    this.#secrets.push(...secrets);
    this.#compiled = undefined;
  }

  get isEmpty(): boolean {
    return this.#labels.size === 0;
  }

  /** The secrets that `text` holds. */
  found(text: string): Secret[] {
    return this.#secrets.filter((secret) => new Mask([secret]).text(text) !== text);
  }

  text(text: string): string {
    return this.isEmpty ? text : text.replace(this.#pattern, (found) => this.#labels.get(found)!);
  }

  /** For a text that may have been shortened in the middle of a secret. */
  shortened(text: string): string {
    const masked = this.text(text);
    const body = masked.replace(/…$/, "");
    const { length, label } = this.#unfinished(body);
    if (length < CUT_LENGTH[body === masked ? "plain" : "beforeEllipsis"]) return masked;
    return body.slice(0, -length) + label + masked.slice(body.length);
  }

  /** A copy of JSON data with every text masked, but for the tags of unions. */
  data<T>(value: T): T {
    if (this.isEmpty) return value;
    if (typeof value === "string") return this.shortened(value) as T;
    if (Array.isArray(value)) return value.map((item) => this.data(item)) as T;
    if (!isRecord(value)) return value;
    const entries = Object.entries(value)
      .map(([key, field]) => [key, key === "type" || key === "kind" ? field : this.data(field)]);
    return Object.fromEntries(entries);
  }

  /** Masks as much of `text` as nothing that follows can change, and gives the rest apart. */
  split(text: string): { masked: string; undecided: string } {
    if (this.isEmpty) return { masked: text, undecided: "" };
    const open = text.length - this.#unfinished(text).length;
    let [masked, done] = ["", 0];
    for (const { 0: found, index } of text.matchAll(this.#pattern)) {
      if (index >= open) break;
      masked += text.slice(done, index) + this.#labels.get(found)!;
      done = index + found.length;
    }
    if (done <= open) {
      return { masked: masked + text.slice(done, open), undecided: text.slice(open) };
    }
    // What seemed to begin a secret was the end of another.
    const rest = this.split(text.slice(done));
    return { ...rest, masked: masked + rest.masked };
  }

  stream(): MaskStream {
    let held = "";
    return {
      push: (text) => {
        const { masked, undecided } = this.split(held + text);
        held = undecided;
        return masked;
      },
      end: () => {
        const last = this.text(held);
        held = "";
        return last;
      },
    };
  }

  /** The longest first, as one secret may begin with another. */
  get #pattern(): RegExp {
    return this.#compiled ??= new RegExp(
      [...this.#labels.keys()].sort((a, b) => b.length - a.length).map(RegExp.escape).join("|"),
      "g",
    );
  }

  /** The longest end of `text` that begins a secret without being all of it. */
  #unfinished(text: string): { length: number; label: string } {
    let longest = { length: 0, label: "" };
    for (const [spelling, label] of this.#labels) {
      let at = text.length - spelling.length;
      while ((at = text.indexOf(spelling[0]!, at + 1)) >= 0 && text.length - at > longest.length) {
        if (spelling.startsWith(text.slice(at))) longest = { length: text.length - at, label };
      }
    }
    return longest;
  }
}

/** As it is printed, in a URL, in a shell word, and in JSON, which an agent's stream can nest. */
function spellingsOf(value: string): Set<string> {
  const plain = [value, encodeURIComponent(value.toWellFormed()), value.replaceAll("'", `'\\''`)];
  const escaped = plain.flatMap(jsonSpellings);
  return new Set([...plain, ...escaped, ...escaped.map(inJson)]);
}

/** As JavaScript, Python, Go and PHP write it. */
function jsonSpellings(text: string): string[] {
  const json = inJson(text);
  const code = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const ascii = json.replace(/[^ -~]/g, code);
  return [json, ascii, json.replace(/[<>&]/g, code), ascii.replaceAll("/", "\\/")];
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
