export const KIB = 1024;
export const MIB = 1024 * KIB;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** The start of `text` within `max` UTF-8 bytes, in whole characters. */
export function headBytes(text: string, max: number): string {
  if (text.length * 3 <= max) return text;
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(max)).read);
}

/** The end of `text` within `max` UTF-8 bytes, in whole characters. */
export function tailBytes(text: string, max: number): string {
  if (text.length * 3 <= max) return text;
  // One unit more than can fit, so that a surrogate pair split here falls outside the result.
  const bytes = encoder.encode(text.slice(-max - 1));
  let start = Math.max(0, bytes.length - max);
  while (start < bytes.length && (bytes[start]! & 0xc0) === 0x80) start++;
  return decoder.decode(bytes.subarray(start));
}

/** The last `count` lines of `text`, without a final newline. */
export function lastLines(text: string, count: number): string {
  return text.replace(/\n$/, "").split("\n").slice(-count).join("\n");
}

/** `1 step`, `2 steps`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `text` as one word that a POSIX shell takes literally. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The first that is not blank, if any. */
export function firstLine(text: string | null | undefined): string | null {
  return text?.split("\n").map((line) => line.trim()).find(Boolean) ?? null;
}
