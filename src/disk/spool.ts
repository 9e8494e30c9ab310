import { KIB } from "../base/text.ts";

const BLOCK = 64 * KIB;

/** A range of an open file, which is read only when it is asked for. Iterating gives its chunks. */
export class FilePart implements Iterable<Uint8Array> {
  constructor(
    private readonly file: Deno.FsFile,
    private readonly start: number,
    readonly size: number,
  ) {}

  /** As much of that range of it as there is. */
  slice(from: number, to = this.size): FilePart {
    const end = Math.max(0, Math.min(to, this.size));
    const begin = Math.max(0, Math.min(from, end));
    return new FilePart(this.file, this.start + begin, end - begin);
  }

  bytes(): Uint8Array {
    const bytes = new Uint8Array(this.size);
    this.file.seekSync(this.start, Deno.SeekMode.Start);
    for (let filled = 0; filled < this.size;) {
      const count = this.file.readSync(bytes.subarray(filled));
      if (count === null) throw new Error("a temporary file ended early");
      filled += count;
    }
    return bytes;
  }

  text(): string {
    return new TextDecoder().decode(this.bytes());
  }

  *[Symbol.iterator](): Generator<Uint8Array, void> {
    for (let at = 0; at < this.size; at += BLOCK) yield this.slice(at, at + BLOCK).bytes();
  }
}

/** A private temporary file, for what may not fit in memory. It has no name, so no crash leaves it. */
export class Spool implements Disposable {
  readonly #file: Deno.FsFile;
  #size = 0;

  constructor() {
    const path = Deno.makeTempFileSync({ prefix: "vincent-spool-" });
    try {
      this.#file = Deno.openSync(path, { read: true, append: true });
    } finally {
      Deno.removeSync(path);
    }
  }

  get content(): FilePart {
    return new FilePart(this.#file, 0, this.#size);
  }

  write(chunk: Uint8Array): void {
    for (let done = 0; done < chunk.length;) done += this.#file.writeSync(chunk.subarray(done));
    this.#size += chunk.length;
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}
