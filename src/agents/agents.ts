import { homeDirectory } from "../config/dirs.ts";
import { type Environment, pathVariable } from "../config/environment.ts";
import { basename } from "node:path";
import { MINUTE_MS } from "../base/duration.ts";
import type { Logger } from "../base/logger.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Config } from "../config/settings.ts";
import { which } from "../process/which.ts";
import { inputVerdict } from "../workflow/catalog.ts";
import type { AgentCatalog } from "../workflow/model.ts";
import type { Identity, McpSupport, QuotaWindow, Turn } from "./adapter.ts";
import { mcpEnvironment } from "./adapters/mcp.ts";
import { findInContainer, type Sighting } from "./probe/contained.ts";
import { type AgentDescription, catalogOf, describe } from "./probe/describe.ts";
import { Installation } from "./probe/installation.ts";
import { valueOf } from "./probe/memo.ts";
import { ProbedProgram } from "./probe/program.ts";
import { ProbesUnderway } from "./probe/underway.ts";
import { type Agent, listAgents } from "./registry.ts";
import type { AgentIo, AgentOutcome, AgentRequest, AgentVerdict } from "./run-types.ts";
import { AgentRun } from "./run/runner.ts";
import { refusal, unavailable } from "./run/verdict.ts";
import { sessionHolds } from "./session-file.ts";

interface AgentsOptions {
  settings(): Config["agents"];
  /** The environment in which agents are looked up and probed: the daemon's, under a caller's. */
  env(caller?: Environment): Environment;
  log: Logger;
  /** How long an agent may outlive its final result. Ten seconds by default. */
  lingerMs?: number;
  /** How long it waits for its background commands before it is reminded of them. Five minutes. */
  remindMs?: number;
}

interface QuotaReading {
  agent: string;
  source: string;
  windows: QuotaWindow[];
}

/** Every agent that workflows can name: what each can do, and the way to run it. */
export class Agents implements AsyncDisposable {
  readonly #installations = new Map<string, Installation>();
  /** Those that only a caller's PATH leads to, by name and path. */
  readonly #ofCallers = new Map<string, Installation>();
  readonly #probes = new ProbesUnderway();

  constructor(private readonly options: AgentsOptions) {}

  /** Never probes: curated values, and whatever probes have found so far. */
  catalogs(): readonly AgentCatalog[] {
    return this.#all().map((agent) =>
      catalogOf(agent, this.#installations.get(agent.name)?.known ?? {})
    );
  }

  /** The same, less what the host's version says about asking: an image has a version of its own. */
  catalogsInContainer(): readonly AgentCatalog[] {
    return this.#all().map((agent) =>
      catalogOf(agent, { offer: this.#installations.get(agent.name)?.known.offer })
    );
  }

  describe(
    { refresh = false, caller }: { refresh?: boolean; caller?: Environment } = {},
  ): Promise<AgentDescription[]> {
    return Promise.all(
      this.#all().map(async (agent) => {
        const installation = this.#locate(agent, caller);
        if (!installation) {
          return describe(agent, { identity: { error: notFound(agent), at: Date.now() } });
        }
        return describe(agent, await installation.survey(refresh), installation.path);
      }),
    );
  }

  /** The PATH on which `describe` looks. */
  searchPath(caller?: Environment): string {
    const env = this.#probeEnvironment(caller);
    return env[pathVariable(env)] ?? "";
  }

  /** Makes sure that `catalogs` knows whether this agent can ask questions. */
  async verdicts(name: string): Promise<void> {
    const agent = this.#find(name);
    if (agent) await this.#identifyForInput(agent);
  }

  /** Probes only an agent whose adapter cannot tell. */
  async canResume(name: string, caller?: Environment): Promise<boolean> {
    const agent = this.#find(name);
    if (!agent || agent.adapter.resume !== null) return agent?.adapter.resume === true;
    const reading = await this.#locate(agent, caller)?.identify();
    return (reading && valueOf(reading))?.resume === true;
  }

  /** The first agent on this machine that can hold a conversation. */
  async firstThatResumes(caller?: Environment): Promise<string | undefined> {
    for (const agent of this.#all()) {
      if (this.#locate(agent, caller) && await this.canResume(agent.name, caller)) {
        return agent.name;
      }
    }
  }

  adapterOf(name: string): string | undefined {
    return this.#find(name)?.adapter.name;
  }

  loginHintOf(name: string): string | undefined {
    return this.#find(name)?.adapter.loginHint;
  }

  /** What it is called in the settings, and what its program is. */
  namesOf(name: string): string[] {
    return [name, basename(this.#find(name)?.command[0] ?? name)];
  }

  /** The command with which a person opens one of its sessions, if there is one. */
  interactive(name: string, session: string): string[] | undefined {
    const agent = this.#find(name);
    return agent?.adapter.interactive?.(agent.command, session);
  }

  /** Whether a session of an agent that runs with `env` is known to hold these words. */
  async holds(name: string, session: string, env: Environment, words: string): Promise<boolean> {
    const file = this.#find(name)?.adapter.sessionFile?.(session, env);
    return !!file && await sessionHolds(env.HOME || homeDirectory(), file, words);
  }

  mcpOf(name: string): McpSupport | undefined {
    return this.#find(name)?.adapter.mcp;
  }

  /** New readings only, from the agents that can be asked for one. */
  async readQuota({ refresh = false } = {}): Promise<QuotaReading[]> {
    const readings = await Promise.all(
      this.#all().map(async (agent) => ({
        agent: agent.name,
        source: `${agent.adapter.name}_app_server`,
        windows: await this.#locate(agent)?.readQuota(refresh) ?? [],
      })),
    );
    return readings.filter(({ windows }) => windows.length > 0);
  }

  async run(request: AgentRequest, io: AgentIo): Promise<AgentOutcome> {
    const named = this.#find(request.agent);
    if (!named) return notRun(this.#unknown(request.agent));
    const found = request.place?.contained
      ? await findInContainer(named, request, io.signal)
      : await this.#findOnHost(named, request, io.signal);
    if (io.signal.aborted) return notRun({ kind: "ended" });
    if ("failure" in found) return notRun(found.failure);
    const { agent, identity } = found;
    const { mcp } = request;
    const env = mcp ? mcpEnvironment(request, mcp) : request.env;
    const version = identity?.version;
    const turn = { ...request, env, version, input: inputVerdict(agent.adapter, version) };
    const refused = refusal(agent, turn);
    if (refused) return notRun(refused);
    const { lingerMs = 10_000, remindMs = 5 * MINUTE_MS } = this.options;
    const start = (turn: Turn) => new AgentRun(agent, turn, io, { lingerMs, remindMs }).run();
    // A managed CLI refuses before it does anything. Without the tools it still has our command.
    let outcome = await start(turn);
    if (refusesMcp(outcome) && mcp) outcome = await start({ ...turn, mcp: undefined });
    if (refusesMcp(outcome)) outcome = await start({ ...turn, mcp: undefined, mcpIsManaged: true });
    return outcome;
  }

  /** Ends the probes that are under way. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.#probes[Symbol.asyncDispose]();
  }

  #all(): Agent[] {
    return listAgents(this.options.settings());
  }

  #find(name: string): Agent | undefined {
    return this.#all().find((agent) => agent.name === name);
  }

  async #findOnHost(agent: Agent, { env }: AgentRequest, signal: AbortSignal): Promise<Sighting> {
    const identity = await unlessAborted(this.#identifyForInput(agent, env), signal);
    if (which(agent.command[0], env)) return { agent, identity };
    return { failure: unavailable(agent, notFound(agent)) };
  }

  /** Asks for the version only of an agent whose abilities depend on it. */
  async #identifyForInput(agent: Agent, caller?: Environment): Promise<Identity | undefined> {
    if (typeof agent.adapter.input === "boolean") return undefined;
    const reading = await this.#locate(agent, caller)?.identify();
    if (reading?.error) {
      this.options.log.warn("agent version unknown", { agent: agent.name, error: reading.error });
    }
    return reading && valueOf(reading);
  }

  /** Forgets what was known as soon as the executable is moved, upgraded or removed. */
  #locate(agent: Agent, caller?: Environment): Installation | undefined {
    const { name, adapter, command: [program, ...args] } = agent;
    const path = which(program, this.#probeEnvironment(caller));
    const isDaemons = !caller || path === which(program, this.options.env());
    const known = isDaemons ? this.#installations : this.#ofCallers;
    const key = isDaemons ? name : `${name} ${path}`;
    const fingerprint = path && JSON.stringify([adapter.name, path, args, fileVersion(path)]);
    if (!path || !fingerprint) {
      known.delete(key);
    } else if (known.get(key)?.fingerprint !== fingerprint) {
      const env = () => this.#probeEnvironment(isDaemons ? undefined : caller);
      const open = () => new ProbedProgram([path, ...args], env(), this.#probes);
      known.set(key, new Installation(path, fingerprint, adapter.probes, open));
    }
    return known.get(key);
  }

  /** A probe's answers serve every caller, so it takes only PATH from the first. */
  #probeEnvironment(caller: Environment = {}): Environment {
    const name = pathVariable(caller);
    return this.options.env(caller[name] ? { [name]: caller[name] } : {});
  }

  #unknown(name: string): AgentVerdict {
    const suggestion = didYouMean(name, this.#all().map((agent) => agent.name));
    return {
      kind: "failed",
      reason: "agent_unavailable",
      message: `no agent is called "${name}"${suggestion}`,
      hint: `Add agents.${name} to config.yaml, or choose one that \`vincent agents\` lists`,
    };
  }
}

function refusesMcp({ verdict }: AgentOutcome): boolean {
  return verdict.kind === "failed" && verdict.reason === "mcp_unsupported";
}

function notFound({ command: [program] }: Agent): string {
  return /[\\/]/.test(program) ? `no executable at ${program}` : `${program} was not found on PATH`;
}

function fileVersion(path: string): unknown[] {
  try {
    const { mtime, size } = Deno.statSync(path);
    return [Deno.realPathSync(path), mtime, size];
  } catch {
    return [];
  }
}

/** A probe is shared with other callers, so a run that is ended leaves it to finish. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const leave = () => resolve(undefined);
    if (signal.aborted) leave();
    signal.addEventListener("abort", leave);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
  });
}

function notRun(verdict: AgentVerdict): AgentOutcome {
  const unused = { inputTokens: null, outputTokens: null, costUsd: null, costIncomplete: false };
  return { verdict, exitCode: null, resultText: "", text: "", ...unused };
}
