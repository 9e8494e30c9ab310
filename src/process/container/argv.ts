// The runtime's command lines, after its own name.
import { HOST_NAME, IDLE, RUN_DIRECTORY } from "./scripts.ts";
import type { Setup } from "./setup.ts";

/** The runtime reads these itself, and they would point it elsewhere or load code into it. */
const CLIENTS_OWN =
  /^(HOME|PATH|PWD|TMPDIR|CONTAINER_(HOST|CONNECTION)|(DOCKER|PODMAN|NERDCTL|CONTAINER[SD]|XDG|LD|DYLD)_.*)$/;

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

export interface Blueprint {
  name: string;
  image: string;
  labels: Record<string, string>;
  network: boolean;
  tmpfs: string[];
  binds: Bind[];
  /** The user's own, each `host:container[:mode]`. */
  volumes: string[];
}

export interface Bind {
  from: string;
  to: string;
  readOnly?: boolean;
}

export function createArgs(blueprint: Blueprint, setup: Setup): string[] {
  const { name, image, labels, network, tmpfs, binds, volumes } = blueprint;
  const connection = [
    `--add-host=${HOST_NAME}:${setup.hostAddress ?? "host-gateway"}`,
    ...setup.network ? ["--network", setup.network] : [],
  ];
  return [
    ["run", "--detach", "--name", name],
    Object.entries(labels).flatMap(([label, value]) => ["--label", `${label}=${value}`]),
    setup.flags,
    network ? connection : ["--network", "none"],
    // Docker's default is noexec, which would break tools installed under HOME.
    [RUN_DIRECTORY, ...tmpfs].flatMap((path) => ["--tmpfs", `${path}:rw,exec,mode=1777`]),
    binds.flatMap(bindArgs),
    volumes.flatMap((volume) => ["--volume", volume]),
    ["--entrypoint", "/bin/sh", image, "-c", IDLE],
  ].flat();
}

/** `--volume` splits at every colon. `--mount` is a CSV record, which can hold any path. */
function bindArgs({ from, to, readOnly }: Bind): string[] {
  if (!`${from}${to}`.includes(":")) return ["--volume", `${from}:${to}${readOnly ? ":ro" : ""}`];
  const paths = [`source=${from}`, `target=${to}`].map((field) =>
    `"${field.replaceAll('"', '""')}"`
  );
  return ["--mount", ["type=bind", ...paths, ...readOnly ? ["readonly"] : []].join(",")];
}

interface Execution {
  argv: readonly string[];
  cwd?: string;
  env?: Record<string, string>;
  /** Only for a person: it merges the streams, which would corrupt an agent's JSON. */
  tty?: boolean;
}

/** `env` is what the runtime's client must be given, so that values stay off its command line. */
export function execArgs(id: string, { argv, cwd, env = {}, tty }: Execution) {
  const isPrivate = (name: string) => VARIABLE_NAME.test(name) && !CLIENTS_OWN.test(name);
  const variables = Object.entries(env);
  const args = [
    ["exec", "--interactive"],
    tty ? ["--tty"] : [],
    cwd ? ["--workdir", cwd] : [],
    variables.flatMap(([name, value]) => ["--env", isPrivate(name) ? name : `${name}=${value}`]),
    [id, ...argv],
  ].flat();
  return { args, env: Object.fromEntries(variables.filter(([name]) => isPrivate(name))) };
}

export function shell(script: string, ...args: string[]): string[] {
  return ["/bin/sh", "-c", script, "vincent", ...args];
}
