import type { Turn } from "../contract/chats/chats.ts";
import type { StepRun } from "../contract/tasks/tasks.ts";
import type { Client } from "./client.ts";
import { lineBatches } from "../base/lines.ts";

/** Reads the transcript of an attempt or a turn in instalments, each going on where the last one ended. */
export class TranscriptCursor {
  readonly #client: Client;
  readonly #run: { id: number; run_id: number } | { id: number; seq: number };
  readonly #format: "raw" | "normalized";
  #from: { offset: number } | { tail: number };
  /** How much of an instalment that broke off was handed over, which the next one passes by. */
  #delivered = 0;

  constructor(
    client: Client,
    taskOrChatId: number,
    run: StepRun | Turn,
    { format, tail }: { format: "raw" | "normalized"; tail?: number },
  ) {
    this.#client = client;
    this.#run = { id: taskOrChatId, ..."seq" in run ? { seq: run.seq } : { run_id: run.id } };
    this.#format = format;
    this.#from = tail === undefined ? { offset: 0 } : { tail };
  }

  /** What has been written since the last read. */
  bytes(): AsyncGenerator<Uint8Array> {
    return this.#instalment<Uint8Array>((chunks) => chunks);
  }

  /** The same as whole lines. */
  lines(): AsyncGenerator<string[]> {
    return this.#instalment(lineBatches);
  }

  async *#instalment<Batch extends { length: number; slice(start: number): Batch }>(
    split: (chunks: AsyncIterable<Uint8Array>) => AsyncIterable<Batch>,
  ): AsyncGenerator<Batch> {
    const query = { ...this.#from, format: this.#format };
    const response =
      await ("seq" in this.#run
        ? this.#client.send("chat_transcript", { ...this.#run, query })
        : this.#client.send("task_transcript", { ...this.#run, query }));
    let seen = 0;
    for await (const batch of split(this.#client.chunks(response))) {
      const fresh = batch.slice(Math.max(0, this.#delivered - seen));
      seen += batch.length;
      this.#delivered = Math.max(this.#delivered, seen);
      if (fresh.length > 0) yield fresh;
    }
    this.#from = { offset: Number(response.headers.get("x-next-offset")) };
    this.#delivered = 0;
  }
}
