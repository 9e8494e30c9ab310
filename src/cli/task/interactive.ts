import { conflict } from "../../base/errors.ts";
import type { Output } from "../../contract/operations.ts";
import { newMarker } from "../../process/marker.ts";
import { HOST_PLACE } from "../../process/place.ts";
import { userEnvironment } from "../../process/self.ts";
import { warn } from "../output/messages.ts";

/** These are the terminal's own, whatever the task's environment has. */
const OF_TERMINAL = /^(TERM|COLORTERM|TERM_PROGRAM\w*|TMUX\w*|NO_COLOR)$/;

/** Gives the terminal to an agent's own program, until that exits. */
export async function openSession({ argv, cwd, env }: Output<"task_attach">) {
  const terminal = Object.entries(userEnvironment()).filter(([name]) => OF_TERMINAL.test(name));
  const given = Object.entries(env).filter(([name]) => !OF_TERMINAL.test(name));
  const whole = Object.fromEntries([...given, ...terminal]);
  const found = HOST_PLACE.command({ argv, cwd, env: whole, marker: newMarker() });
  if (found.kind !== "command") throw conflict(`cannot open the session: ${found.message}`);
  const child = new Deno.Command(found.file, { ...found, clearEnv: true }).spawn();
  // Ctrl-C is for the program. If the terminal closes, the task must still be let go.
  using listeners = new DisposableStack();
  const listen = (signal: Deno.Signal, listener: () => void) => {
    Deno.addSignalListener(signal, listener);
    listeners.defer(() => Deno.removeSignalListener(signal, listener));
  };
  listen("SIGINT", () => {});
  if (Deno.build.os !== "windows") {
    for (const signal of ["SIGHUP", "SIGTERM"] as const) listen(signal, () => child.kill(signal));
  }
  const { code } = await child.status;
  if (code !== 0) warn(`${argv[0]} exited with code ${code}`);
}
