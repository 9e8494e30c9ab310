import process from "node:process";
import { stdout } from "../../display/terminal.ts";

/** The terminal itself. Tests put an emulated one in its place. */
export interface Device {
  readonly coloured: boolean;
  /** The environment for programs that the user is handed to. */
  readonly env: Record<string, string>;
  size(): { columns: number; rows: number };
  /** Milliseconds on a steady clock, by which keys are timed. */
  now(): number;
  write(text: string): void;
  /** Takes the keyboard, in raw mode, until disposed of. */
  listen(listener: { input(text: string): void; resized(): void; closed(): void }): Disposable;
  /** Stops this process as Ctrl-Z does in a shell, and returns once it is continued. */
  suspend(): void;
}

export function realDevice(env: Record<string, string>): Device {
  // A read of `Deno.stdin` cannot be withdrawn, and would take the first key from an editor.
  const { stdin } = process;
  stdin.setEncoding("utf8");
  // A terminal that has hung up fails everything, and there is nobody left to tell.
  stdin.on("error", () => {});
  return {
    coloured: stdout.coloured,
    env,
    size() {
      const size = unlessHungUp(Deno.consoleSize);
      return size?.columns && size.rows ? size : { columns: 80, rows: 24 };
    },
    now: () => performance.now(),
    write: (text) => unlessHungUp(() => stdout.write(text)),
    listen({ input, resized, closed }) {
      stdin.setRawMode(true).on("data", input).on("end", closed).on("error", closed).resume();
      const hasSignal = Deno.build.os !== "windows";
      if (hasSignal) Deno.addSignalListener("SIGWINCH", resized);
      return {
        [Symbol.dispose]() {
          if (hasSignal) Deno.removeSignalListener("SIGWINCH", resized);
          stdin.off("data", input).off("end", closed).off("error", closed).pause();
          unlessHungUp(() => stdin.setRawMode(false));
        },
      };
    },
    suspend() {
      if (Deno.build.os !== "windows") Deno.kill(0, "SIGTSTP");
    },
  };
}

function unlessHungUp<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
