import { KIB, lastLines, MIB } from "../../base/text.ts";

const LF = 0x0a;
const BLOCK = 64 * KIB;
/** Whoever asks for a tail means to hold it, so it goes back no further than this for a whole line. */
const LONGEST_REACH = 16 * MIB;

interface TranscriptSlice {
  /** Holds the file open until it is read to the end or cancelled. */
  body: ReadableStream<Uint8Array>;
  start: number;
  /** The end of the last complete line. */
  nextOffset: number;
}

/**
 * Streams a transcript up to its last complete line, from byte `offset`, or from the start of the
 * line that holds the `tail`th byte from the end. Undefined if the file is gone.
 */
export async function readTranscript(
  path: string,
  from: { offset?: number; tail?: number },
): Promise<TranscriptSlice | undefined> {
  const file = await openIfPresent(path);
  if (!file) return undefined;
  try {
    const { size } = await file.stat();
    const nextOffset = await lineStart(file, size);
    const start = from.tail === undefined
      ? Math.min(from.offset ?? 0, nextOffset)
      : await tailStart(file, Math.min(Math.max(0, size - from.tail), nextOffset));
    return { body: streamRange(file, start, nextOffset), start, nextOffset };
  } catch (error) {
    file.close();
    throw error;
  }
}

/** The last `count` whole lines that lie within the final `withinBytes`; "" if the file is gone. */
export async function lastTranscriptLines(
  path: string,
  count: number,
  withinBytes: number,
): Promise<string> {
  using file = await openIfPresent(path);
  if (!file) return "";
  const { size } = await file.stat();
  // The byte before the window tells whether the window opens on a whole line.
  const start = Math.max(0, size - withinBytes - 1);
  const bytes = await readRange(file, start, size);
  const first = size > withinBytes ? bytes.indexOf(LF) + 1 : 0;
  const whole = bytes.subarray(first, bytes.lastIndexOf(LF) + 1);
  return lastLines(new TextDecoder().decode(whole), count);
}

async function openIfPresent(path: string): Promise<Deno.FsFile | undefined> {
  try {
    return await Deno.open(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** The start of the line that holds `position`, or of the next if that one is too long. */
async function tailStart(file: Deno.FsFile, position: number): Promise<number> {
  const start = await lineStart(file, position);
  if (position - start <= LONGEST_REACH) return start;
  for (let at = position;; at += BLOCK) {
    const block = await readRange(file, at, at + BLOCK);
    const newline = block.indexOf(LF);
    if (newline >= 0 || block.length === 0) return at + newline + 1;
  }
}

/** Where the line that holds byte `position` begins. */
async function lineStart(file: Deno.FsFile, position: number): Promise<number> {
  for (let end = position; end > 0; end -= BLOCK) {
    const start = Math.max(0, end - BLOCK);
    const newline = (await readRange(file, start, end)).lastIndexOf(LF);
    if (newline >= 0) return start + newline + 1;
  }
  return 0;
}

async function readRange(file: Deno.FsFile, start: number, end: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(end - start);
  await file.seek(start, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < bytes.length) {
    const count = await file.read(bytes.subarray(filled));
    if (count === null) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

function streamRange(file: Deno.FsFile, start: number, end: number): ReadableStream<Uint8Array> {
  let position = start;
  // Disposal, unlike close, may be repeated: a cancel can arrive during a read.
  const release = () => file[Symbol.dispose]();
  return new ReadableStream({
    async pull(controller) {
      try {
        const bytes = await readRange(file, position, Math.min(position + BLOCK, end));
        position += bytes.length;
        if (bytes.length > 0) controller.enqueue(bytes);
        if (bytes.length > 0 && position < end) return;
        controller.close();
      } catch (error) {
        controller.error(error);
      }
      release();
    },
    cancel: release,
  });
}
