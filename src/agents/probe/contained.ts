import { ask } from "../../process/ask.ts";
import { capture } from "../../process/capture.ts";
import { shell } from "../../process/container/argv.ts";
import { LOOK_UP } from "../../process/container/scripts.ts";
import type { Identity, Program } from "../adapter.ts";
import { type Agent, listAgents } from "../registry.ts";
import type { AgentFailure, AgentRequest } from "../run-types.ts";
import { PodLost } from "../../process/cluster/errors.ts";

const TIMEOUT_MS = 60_000;

/** An agent as one run finds it. */
export type Sighting = { agent: Agent; identity?: Identity } | { failure: AgentFailure };

/** Looks for the agent in the image. What the host has installed says nothing about that. */
export async function findInContainer(
  named: Agent,
  { cwd, env, marker, place }: AgentRequest,
  signal: AbortSignal,
): Promise<Sighting> {
  // A built-in agent's configured path is the host's.
  const agent = listAgents({}).find(({ adapter }) => adapter === named.adapter) ?? named;
  const { adapter, command } = agent;
  const options = { cwd, env, marker, place, signal, timeoutMs: TIMEOUT_MS };
  const found = await ask(shell(LOOK_UP, command[0]), options);
  if (!found.ok) return missing(`its container does not answer: ${found.complaint}`);
  if (!found.text) {
    return missing(
      `${command[0]} is not on the PATH in its container`,
      "Add it to the image, or choose another with container.image",
    );
  }
  if (typeof adapter.input === "boolean") return { agent };
  const program: Program = {
    async run(args) {
      const { exit, ...streams } = await capture([...command, ...args], options);
      if (exit.kind !== "exited") throw new Error("no answer");
      const stdout = new TextDecoder().decode(streams.stdout);
      const output = `${stdout}\n${new TextDecoder().decode(streams.stderr)}`;
      return { code: exit.code, stdout, output };
    },
    call: () => Promise.reject(new Error("only its version is asked in a container")),
  };
  return { agent, identity: await adapter.probes.identify(program).catch(unlessPodLost) };
}

function unlessPodLost(error: unknown): undefined {
  if (error instanceof PodLost) throw error;
}

function missing(cause: string, hint?: string): Sighting {
  const message = `cannot be started: ${cause}`;
  return { failure: { kind: "failed", reason: "agent_unavailable", message, hint } };
}
