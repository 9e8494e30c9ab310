import { resolve } from "node:path";
import { batchArgv, isBatchFile, type Unstartable } from "./batch.ts";
import { fallsUnder, MARKER_VARIABLE } from "./marker.ts";
import { endLeftovers } from "./orphans.ts";
import { system } from "./system/current.ts";
import { endTree } from "./system/end.ts";
import type { ProcessInfo } from "./system/system.ts";
import { isPath, which } from "./which.ts";
import type { Exit, Supervision } from "./supervision.ts";

export interface Program {
  argv: readonly string[];
  cwd: string;
  /** The whole environment. `argv[0]` is looked up on its PATH. */
  env: Record<string, string>;
  marker: string;
}

interface HostCommand {
  kind: "command";
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** A program that a person runs, on their own terminal. */
export interface Visit extends Omit<Program, "argv"> {
  /** By default, a shell. */
  argv?: readonly string[];
  /** Its input and output are a terminal. */
  tty: boolean;
}

/** What a client spawns, on its own standard streams, to run a visit. */
export interface Entrance {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** Ends the program, where a signal to `argv` does not reach it. It takes the same `env`. */
  stop?: string[];
}

export interface Running {
  /** The host command's. */
  pid: number;
  marker: string;
  /** From then on its pid, and the group of that id, may be anybody's. */
  isReaped(): boolean;
}

/** Somewhere that programs run. */
export type Place = LocalPlace | RemotePlace;

/** The supervisor spawns on the host, and the place says what. */
export interface LocalPlace extends AnyPlace {
  command(program: Program): HostCommand | Unstartable;
  /** Ends the program and all that it started. */
  end(running: Running, graceMs: number): Promise<void>;
}

/** Its programs outlive any one process of the host's, so it supervises them itself. */
export interface RemotePlace extends AnyPlace {
  run(program: Program, supervision: Supervision): Promise<Exit>;
}

interface AnyPlace {
  /** Its files and programs are not the host's. */
  readonly contained: boolean;
  /** Its programs cannot start a sandbox of their own. */
  readonly forbidsSandboxes?: boolean;
  entrance(visit: Visit): Entrance | Promise<Entrance>;
  /** Ends what a program that has exited left running. */
  endLeftovers(marker: string): Promise<void>;
  /** A file that only its programs can read, until disposed. */
  stage(suffix: string, text: string): Promise<{ path: string } & AsyncDisposable>;
}

/** Many programs trust `PWD`, and the daemon's own may name the user's checkout. */
export function environmentOf({ cwd, env, marker }: Omit<Program, "argv">): Record<string, string> {
  const { OLDPWD: _, ...kept } = env;
  return { ...kept, PWD: cwd, [MARKER_VARIABLE]: marker };
}

export const HOST_PLACE: LocalPlace = {
  contained: false,

  command({ argv: [name = "", ...args], cwd, env, marker }) {
    const file = which(isPath(name) ? resolve(cwd, name) : name, env);
    if (!file) {
      const fault = isPath(name) ? "was not found, or is not executable" : "was not found on PATH";
      return { kind: "unstartable", missing: true, message: `"${name}" ${fault}` };
    }
    const argv = Deno.build.os === "windows" && isBatchFile(file)
      ? batchArgv(file, args, { read: textOrNothing, find: (program) => which(program, env) })
      : [file, ...args];
    if (!Array.isArray(argv)) return argv;
    const own = environmentOf({ cwd, env, marker });
    return { kind: "command", file: argv[0]!, args: argv.slice(1), cwd, env: own };
  },

  entrance({ argv, cwd, env }) {
    const shell = Deno.build.os === "windows"
      ? which("pwsh", env) ?? "powershell"
      : env.SHELL || "/bin/sh";
    return { argv: [...argv ?? [shell]], cwd, env };
  },

  async end({ pid, marker, isReaped }, graceMs) {
    const isOurs = (process: ProcessInfo) =>
      (!isReaped() && (process.group === pid || process.pid === pid)) ||
      fallsUnder(process.marker ?? "", marker);
    try {
      await endTree(isOurs, { graceMs });
    } catch {
      // With no process table (a fork bomb leaves no room to read it), the group is all we know.
      if (!isReaped()) await system.signal(-pid, "SIGKILL");
    }
  },

  endLeftovers: async (marker) => void await endLeftovers([marker]),

  async stage(suffix, text) {
    const path = await Deno.makeTempFile({ prefix: "vincent-", suffix });
    const remove = () => Deno.remove(path).catch(() => {});
    try {
      await Deno.writeTextFile(path, text);
    } catch (error) {
      await remove();
      throw error;
    }
    return { path, [Symbol.asyncDispose]: remove };
  },
};

function textOrNothing(file: string): string {
  try {
    return Deno.readTextFileSync(file);
  } catch {
    return "";
  }
}
