import type { YamlFault } from "./tree.ts";

/** The UTF-16 forms always carry a byte order mark. */
type Encoding = "utf-8" | "utf-8-bom" | "utf-16le" | "utf-16be";

type Decoded =
  | { ok: true; text: string; encoding: Encoding }
  | { ok: false; fault: YamlFault };

const HAS_NUL = "found a NUL byte, as in a binary file, UTF-16 without a byte order mark or a " +
  "file cut short by a crash; see that it is whole, and save it as UTF-8";

/** The text of a file, in the encoding that its byte order mark names, or else in UTF-8. */
export function decodeText(bytes: Uint8Array): Decoded {
  const encoding = encodingOf(bytes);
  const label = encoding.replace("-bom", "");
  const text = new TextDecoder(label).decode(bytes);
  if (text.includes("\0")) return refuse(text, "\0", HAS_NUL);
  try {
    new TextDecoder(label, { fatal: true }).decode(bytes);
  } catch {
    const fix = 'save the file as UTF-8, not "ANSI" or another code page';
    return refuse(text, "\ufffd", `these bytes are not valid ${label.toUpperCase()}; ${fix}`);
  }
  // Old tools repeat the mark, or end a file with Ctrl-Z.
  // deno-lint-ignore no-control-regex
  return { ok: true, text: text.replace(/^\ufeff+|\x1a$/g, ""), encoding };
}

/** CR CR LF is what a second conversion makes of CRLF. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\r\n|\r\n?/g, "\n");
}

export function encodeText(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  const marked = `\ufeff${text}`;
  if (encoding === "utf-8-bom") return new TextEncoder().encode(marked);
  const units = new DataView(new ArrayBuffer(marked.length * 2));
  for (let i = 0; i < marked.length; i++) {
    units.setUint16(i * 2, marked.charCodeAt(i), encoding === "utf-16le");
  }
  return new Uint8Array(units.buffer);
}

/** `text` in the encoding of the file that it replaces, and with that file's line ends. */
export function encodeLike(text: string, original: Uint8Array): Uint8Array {
  const old = decodeText(original);
  if (!old.ok) return encodeText(text, "utf-8");
  const lineEnd = old.text.includes("\r\n") ? "\r\n" : "\n";
  return encodeText(withLineFeeds(text).replaceAll("\n", lineEnd), old.encoding);
}

function encodingOf([first, second, third]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? "utf-8-bom" : "utf-8";
}

function refuse(text: string, at: string, message: string): Decoded {
  return { ok: false, fault: { line: text.split(at, 1)[0]!.split("\n").length, message } };
}
