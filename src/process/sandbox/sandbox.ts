// A place on the host whose programs see the files by a set of rules.
import { ask } from "../ask.ts";
import { HOST_PLACE, type LocalPlace } from "../place.ts";
import { userEnvironment } from "../self.ts";
import { which } from "../which.ts";
import { bubblewrapArgs } from "./bubblewrap.ts";
import type { Layout } from "./rules.ts";
import { seatbeltArgs } from "./seatbelt.ts";

const PROBE_TIMEOUT_MS = 60_000;

const INSTALL = "Install the bubblewrap package, as with: sudo apt install bubblewrap";
const PERMIT = "It needs user namespaces. On Ubuntu 24.04, give it an AppArmor profile: " +
  "echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | " +
  "sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap";

export class SandboxError extends Error {
  override name = "SandboxError";
  readonly reason = "sandbox_unavailable";
}

export interface Sandbox {
  kind: "bubblewrap" | "seatbelt";
  program: string;
}

/** Why there is none, and how to get one. */
export interface NoSandbox {
  kind: "none";
  fault: string;
  fix: string;
}

/** Once one has worked it is used, so that a probe which fails under load lets no agent out. */
let proven: Sandbox | undefined;

export async function findSandbox({ refresh = false } = {}): Promise<Sandbox | NoSandbox> {
  if (proven && !refresh) return proven;
  const found = await probe();
  proven = found.kind === "none" ? undefined : found;
  return found;
}

async function probe(): Promise<Sandbox | NoSandbox> {
  if (Deno.build.os === "windows") {
    return { kind: "none", fault: "Windows has no sandbox", fix: "Run vincent under WSL 2" };
  }
  if (Deno.build.os === "darwin") {
    const sandbox = { kind: "seatbelt", program: "/usr/bin/sandbox-exec" } as const;
    const args = ["-p", "(version 1) (allow default)"];
    return await tried(sandbox, args, "Start the daemon outside any other sandbox");
  }
  const program = which("bwrap", userEnvironment());
  if (!program) return { kind: "none", fault: "bwrap is not on the daemon's PATH", fix: INSTALL };
  return await tried({ kind: "bubblewrap", program }, ["--dev-bind", "/", "/"], PERMIT);
}

async function tried(sandbox: Sandbox, args: string[], fix: string): Promise<Sandbox | NoSandbox> {
  const argv = [sandbox.program, ...args, "--", "/bin/sh", "-c", ":"];
  const answer = await ask(argv, { env: userEnvironment(), timeoutMs: PROBE_TIMEOUT_MS });
  if (answer.ok) return sandbox;
  return { kind: "none", fault: `${sandbox.program} does not work: ${answer.complaint}`, fix };
}

/** `folder` is for its own files, and must last as long as the place is used. */
export async function sandboxPlace(
  { kind, program }: Sandbox,
  layout: Layout,
  folder: string,
): Promise<LocalPlace> {
  const own = kind === "seatbelt" ? seatbeltArgs(layout) : await bubblewrapArgs(layout, folder);
  return {
    // Its processes are the host's, in the group of the one that we start, and end as any do.
    ...HOST_PLACE,
    forbidsSandboxes: kind === "seatbelt",
    command(asked) {
      const command = HOST_PLACE.command(asked);
      if (command.kind === "unstartable") return command;
      // Left alone, bubblewrap would put the folder's real path in PWD.
      const start = kind === "bubblewrap" ? ["--chdir", command.cwd] : [];
      const args = [...own, ...start, "--", command.file, ...command.args];
      return { ...command, file: program, args };
    },
  };
}
