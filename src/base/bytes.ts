/** What can be written: at once or, if it may not fit in memory, a chunk at a time. */
export type Data = string | Uint8Array | Iterable<Uint8Array>;

export function chunksIn(data: Data): Iterable<string | Uint8Array> {
  return typeof data === "string" || data instanceof Uint8Array ? [data] : data;
}

/** Disposes of `source` once the stream has ended, failed or been cancelled. */
export function streamOf(
  chunks: Generator<Uint8Array, void> | AsyncGenerator<Uint8Array, void>,
  source: DisposableStack,
): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(stream) {
      try {
        const { value, done } = await chunks.next();
        if (!done) return stream.enqueue(value);
        stream.close();
      } catch (error) {
        stream.error(error);
      }
      source.dispose();
    },
    async cancel() {
      await chunks.return();
      source.dispose();
    },
  });
}

export function concat(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}
