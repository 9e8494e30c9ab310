import { invalid, isRefusedShare, messageOf } from "../../base/errors.ts";
import { MIB } from "../../base/text.ts";
import { stderr } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import { decodeText, withLineFeeds } from "../../yaml/encoding.ts";

/** The largest request that the daemon takes. */
const MAX_BYTES = 4 * MIB;
const END_OF_INPUT = Deno.build.os === "windows" ? "Ctrl-Z and Enter" : "Ctrl-D";

/** The bytes of a file named on the command line, or of stdin for `-`. */
export async function readBytes(file: string): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  if (file === "-" && Deno.stdin.isTerminal()) {
    stderr.line(paint.dim(`reading standard input; end it with ${END_OF_INPUT}`));
  }
  try {
    for await (const chunk of (file === "-" ? Deno.stdin : await Deno.open(file)).readable) {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_BYTES) throw new Error("it is over the limit of 4 MiB");
    }
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable && !isRefusedShare(error)) {
      throw invalid(`cannot read ${file}: it is a stream or system file`, {
        hint: "Pipe it in, and give - as the file",
      });
    }
    const why = error instanceof Deno.errors.NotFound ? "no such file" : messageOf(error);
    throw invalid(`cannot read ${nameOf(file)}: ${why}`);
  }
  return await new Blob(chunks).bytes();
}

/** The same as text, in whichever encoding and line ends its editor chose. */
export async function readText(file: string): Promise<string> {
  return withLineFeeds(await readTextAsIs(file));
}

/** As `readText`, keeping its line ends. */
export async function readTextAsIs(file: string): Promise<string> {
  const decoded = decodeText(await readBytes(file));
  if (decoded.ok) return decoded.text;
  const { line, message } = decoded.fault;
  throw invalid(`cannot read ${nameOf(file)}: line ${line}: ${message}`);
}

/** The value of a pair of flags like `--prompt` and `--prompt-file`. */
export async function textOrFile(flag: string, text?: string, file?: string) {
  if (text !== undefined && file !== undefined) {
    throw invalid(`give ${flag} or ${flag}-file, not both`);
  }
  const value = file === undefined ? text : await readText(file);
  // The daemon takes an empty edit for none, and would run the step as it was.
  if (value?.trim() === "") throw invalid(`${file === undefined ? flag : nameOf(file)} is blank`);
  return value;
}

/** Links are followed where the path exists. */
export function absolutePath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return /^([a-z]:)?[\\/]/i.test(path) ? path : `${Deno.cwd()}/${path}`;
  }
}

export function nameOf(file: string): string {
  return file === "-" ? "standard input" : file;
}
