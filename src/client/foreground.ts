import { conflict } from "../base/errors.ts";
import { newMarker } from "../process/marker.ts";
import { type Entrance, HOST_PLACE } from "../process/place.ts";
import { userEnvironment } from "../process/self.ts";

/** These are the terminal's own, whatever the task's environment has. */
const OF_TERMINAL = /^(TERM|COLORTERM|TERM_PROGRAM\w*|TMUX\w*|NO_COLOR)$/;

/** Runs a program on this process's standard streams, and gives its exit code. */
export async function runInForeground(entrance: Entrance): Promise<number> {
  const child = commandOf(entrance).spawn();
  let stopping: Promise<unknown> | undefined;
  const stop = () => {
    stopping ??= entrance.stop && commandOf({ ...entrance, argv: entrance.stop }).output();
  };
  // The terminal sends its keys' signals to the program too. We stay, for what follows its end.
  using listeners = new DisposableStack();
  const listen = (signal: Deno.Signal, listener: () => void) => {
    Deno.addSignalListener(signal, listener);
    listeners.defer(() => Deno.removeSignalListener(signal, listener));
  };
  listen("SIGINT", stop);
  if (Deno.build.os !== "windows") {
    listen("SIGQUIT", stop);
    for (const signal of ["SIGHUP", "SIGTERM"] as const) {
      listen(signal, () => entrance.stop ? stop() : child.kill(signal));
    }
  }
  const { code, signal } = await child.status;
  // A key's signal may end the child before we have heard it.
  if (signal) stop();
  await stopping;
  return code;
}

function commandOf({ argv, cwd, env }: Entrance): Deno.Command {
  const terminal = Object.entries(userEnvironment()).filter(([name]) => OF_TERMINAL.test(name));
  const given = Object.entries(env).filter(([name]) => !OF_TERMINAL.test(name));
  const whole = Object.fromEntries([...given, ...terminal]);
  const found = HOST_PLACE.command({ argv, cwd, env: whole, marker: newMarker() });
  if (found.kind === "command") return new Deno.Command(found.file, { ...found, clearEnv: true });
  throw conflict(`cannot start the program: ${found.message}`);
}
