import { HOUR_MS, MINUTE_MS } from "../../base/duration.ts";
import { messageOf } from "../../base/errors.ts";
import { parseRecord } from "../../base/json.ts";
import { type Answer, ask } from "../ask.ts";
import type { CaptureOptions } from "../capture.ts";
import { HELPERS_MARKER, MARKER_VARIABLE } from "../marker.ts";
import { userEnvironment } from "../self.ts";
import { type Blueprint, createArgs, execArgs, shell } from "./argv.ts";
import { HOST_NAME } from "./scripts.ts";
import { ROOTLESS_HOST, type Setup, setupFor } from "./setup.ts";

const PROBE_TIMEOUT_MS = 10_000;

/** On Linux, files in a mount keep their owner, and the daemon must be able to remove them. */
const CONTAINER_USER = Deno.build.os === "linux" ? `${Deno.uid()}:${Deno.gid()}` : undefined;

/** The shell keeps the marker to itself, as podman would hand it on to the container's monitor. */
const UNMARKED = `unset ${MARKER_VARIABLE}; "$@"; exit`;

export interface Found {
  id: string;
  running: boolean;
  labels: Record<string, string>;
  /** The host's address on the container's network, if it has one. */
  gateway?: string;
}

interface Inspection {
  Id: string;
  State: { Running: boolean };
  Config?: { Labels?: Record<string, string> | null };
  HostConfig?: { ExtraHosts?: string[] | null };
  NetworkSettings?: { Gateway?: string; Networks?: Record<string, { Gateway?: string }> | null };
}

/** The runtime is missing, silent or refuses. */
export class ContainerError extends Error {
  override name = "ContainerError";

  constructor(
    message: string,
    readonly reason: "container_unavailable" | "container_image_unavailable" =
      "container_unavailable",
  ) {
    super(message);
  }
}

/** One docker-compatible program. Its methods throw `ContainerError`. */
export class Runtime {
  readonly env: Record<string, string> = {
    // Rootless podman would map `--user` to an id that cannot write the worktree.
    ...CONTAINER_USER && Deno.uid() !== 0 && { PODMAN_USERNS: "keep-id" },
    ...userEnvironment(),
  };

  constructor(readonly program: string, private readonly signal?: AbortSignal) {}

  ask(args: readonly string[], options: Partial<CaptureOptions> = {}): Promise<Answer> {
    const { program, env, signal } = this;
    return ask([program, ...args], { env, signal, timeoutMs: MINUTE_MS, ...options });
  }

  /** Why it cannot be used, if it cannot. */
  async fault(): Promise<string | undefined> {
    const args = ["version", "--format", "{{.Server.APIVersion}}"];
    const answer = await this.ask(args, { timeoutMs: PROBE_TIMEOUT_MS });
    return answer.ok ? undefined : answer.complaint;
  }

  async probe(): Promise<void> {
    const fault = await this.fault();
    if (!fault) return;
    throw new ContainerError(
      `The container runtime "${this.program}" is not available: ${fault}\n` +
        "Install and start it, or name another with container.runtime.",
    );
  }

  /** Pulls only an image that is absent. */
  async provideImage(image: string): Promise<void> {
    const unavailable = (cause: string) =>
      new ContainerError(
        `The image "${image}" is not on this machine, and cannot be pulled: ${cause}\n` +
          `Build it, log in with \`${this.program} login\`, or fix container.image.`,
        "container_image_unavailable",
      );
    if (image.startsWith("-")) throw unavailable("its name would be taken for an option");
    if ((await this.ask(["image", "inspect", image])).ok) return;
    const pulled = await this.ask(["pull", image], { timeoutMs: HOUR_MS });
    if (!pulled.ok) throw unavailable(pulled.complaint);
  }

  async find(nameOrId: string): Promise<Found | undefined> {
    const answer = await this.ask(["container", "inspect", nameOrId]);
    if (!answer.ok && /no such (container|object)/i.test(answer.complaint)) return undefined;
    const text = this.#expect(answer, `inspect ${nameOrId}`);
    try {
      const [{ Id, State, Config, HostConfig, NetworkSettings: net }]: [Inspection] = JSON.parse(
        text,
      );
      const gateway = [net, ...Object.values(net?.Networks ?? {})].find((n) => n?.Gateway)?.Gateway;
      const found = { id: Id, running: State.Running, labels: Config?.Labels ?? {} };
      // A rootless runtime's gateway is in a namespace of its own, whoever else has that address.
      const isRootless = HostConfig?.ExtraHosts?.includes(`${HOST_NAME}:${ROOTLESS_HOST}`);
      return isRootless ? found : { ...found, gateway };
    } catch (error) {
      const cause = messageOf(error);
      throw new ContainerError(`${this.program} described ${nameOrId} unreadably: ${cause}`);
    }
  }

  async create(blueprint: Blueprint): Promise<Found> {
    const { name } = blueprint;
    const setup = await this.#setup();
    const run = (hostAddress = setup.hostAddress) =>
      this.#change(createArgs(blueprint, { ...setup, hostAddress }), 10 * MINUTE_MS);
    let answer = await run();
    // Older podman, Debian 12's among them, must be told the address.
    if (!answer.ok && answer.complaint.includes("host-gateway")) {
      const format = "{{range .Subnets}}{{.Gateway}} {{end}}";
      const gateways = await this.ask(["network", "inspect", "podman", "--format", format]);
      if (gateways.ok && gateways.text) answer = await run(gateways.text.split(" ")[0]);
    }
    this.#expect(answer, `create ${name}`);
    const created = await this.find(name);
    if (created?.running) return created;
    throw new ContainerError(`${name} stopped as soon as it was made. Its image needs /bin/sh.`);
  }

  /** Why nothing can run in a container, if so. `inspect` lags behind one that has just died. */
  async outage(id: string): Promise<string | undefined> {
    const answer = await this.ask(execArgs(id, { argv: shell(":") }).args);
    return answer.ok ? undefined : answer.complaint;
  }

  async remove(id: string): Promise<void> {
    this.#expect(await this.#change(["rm", "--force", "--volumes", id], MINUTE_MS), `remove ${id}`);
  }

  /** Should the daemon crash, the next one waits for this, and so never meets half a container. */
  #change(args: readonly string[], timeoutMs: number): Promise<Answer> {
    const { program, env, signal } = this;
    const options = { env, signal, timeoutMs, marker: HELPERS_MARKER };
    return ask(shell(UNMARKED, program, ...args), options);
  }

  async #setup(): Promise<Setup> {
    const info = this.#expect(
      await this.ask(["info", "--format", "{{json .}}"]),
      "describe itself",
    );
    return setupFor(parseRecord(info) ?? {}, CONTAINER_USER);
  }

  #expect(answer: Answer, action: string): string {
    if (answer.ok) return answer.text;
    throw new ContainerError(`${this.program} cannot ${action}: ${answer.complaint}`);
  }
}
