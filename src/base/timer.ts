/** `setTimeout` fires at once when given more than this, which is under 25 days. */
const LONGEST_DELAY = 2 ** 31 - 1;

/** Calls `action` after `ms`, however long that is, unless disposed of first. */
export function after(ms: number, action: () => void): Disposable {
  let timer: ReturnType<typeof setTimeout>;
  const arm = (left: number) => {
    timer = left > LONGEST_DELAY
      ? setTimeout(() => arm(left - LONGEST_DELAY), LONGEST_DELAY)
      : setTimeout(action, Math.max(0, left));
  };
  arm(ms);
  return { [Symbol.dispose]: () => clearTimeout(timer) };
}

/** A timer that fires later than this has found the process stalled. */
const STALL_MS = 100;

/**
 * As `after`, for giving up on other processes. When this one has been stalled, as by SIGSTOP, their
 * exits may be unheard and their pipes full, so they get that time again.
 */
export function deadline(ms: number, expire: () => void): Disposable {
  let timer: Disposable;
  const arm = (wait: number) => {
    const due = performance.now() + Math.max(0, wait);
    timer = after(wait, () => {
      const late = performance.now() - due;
      if (late < STALL_MS) expire();
      else arm(Math.min(late, Math.max(ms, 10 * STALL_MS)));
    });
  };
  arm(ms);
  return { [Symbol.dispose]: () => timer[Symbol.dispose]() };
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export async function delay(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const timer = after(ms, () => resolve(undefined));
  signal?.addEventListener("abort", resolve);
  await promise;
  timer[Symbol.dispose]();
  signal?.removeEventListener("abort", resolve);
}

/** Lets waiting requests be served. After `setImmediate`, Deno may not look at its sockets. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

const TURN_MS = 10;

/** Gives what long work awaits between its parts, so that requests are served meanwhile. */
export function takingTurns(): () => Promise<void> {
  let began = performance.now();
  return async () => {
    if (performance.now() - began < TURN_MS) return;
    await nextTurn();
    began = performance.now();
  };
}

/** A gate that opens at most once in `ms`, for all who wait at it. */
export function paced(ms: number): () => Promise<void> {
  let openedAt = -Infinity;
  let opening: Promise<void> | undefined;
  return () =>
    opening ??= delay(openedAt + ms - performance.now()).then(() => {
      [openedAt, opening] = [performance.now(), undefined];
    });
}
