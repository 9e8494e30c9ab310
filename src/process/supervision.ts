// What passes between a program and whoever runs it, in any place.
import type { Stream } from "../contract/records.ts";
import type { Unstartable } from "./batch.ts";

export interface Spawned {
  pid: number;
  /** Queues text for stdin. It never throws. To wait for it is to keep to the reader's pace. */
  write(data: string | Uint8Array): void | Promise<void>;
  closeStdin(): void;
}

/** For a place that must keep a program's time while we cannot reach it. */
export interface TimeLimit {
  /** Infinite while it stands still. */
  readonly leftMs: number;
  /** Called when it stands still, goes on or starts afresh. */
  onChange?(): void;
  /** While it is held, its running out has no effect. */
  hold(isHeld: boolean): void;
  expire(): void;
}

export interface Supervision {
  signal: AbortSignal;
  /** Give the process a pipe to read; otherwise its stdin is empty. */
  stdin?: boolean;
  /** It aborts `signal` when it runs out. */
  limit?: TimeLimit;
  /** It is a run's work, and no mere question. `endLeftovers` will be called for its marker. */
  isSwept?: boolean;
  onSpawn?(process: Spawned): void;
  onOutput(stream: Stream, chunk: Uint8Array): void;
}

export type Exit =
  /** `code` is 128 + n after signal n. */
  | { kind: "exited"; code: number }
  /** By the abort signal. The whole tree is gone. */
  | { kind: "ended" }
  | Unstartable;
