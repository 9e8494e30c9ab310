import { HOST } from "../base/host.ts";
import type { AgentCatalog, Verdict } from "./model.ts";

/** What is known of an agent without running it. */
export interface Capabilities {
  /** Whether it can ask a person mid-run. A function has the version probed before each run. */
  input: boolean | ((version: string) => boolean);
  restricted: boolean;
  /** Null if only a probe can tell. */
  resume: boolean | null;
  models?: readonly string[];
  efforts?: readonly string[];
  /** Used when nothing names a model; without it the agent chooses. */
  defaultModel?: string;
}

export const ACP: Capabilities = { input: true, restricted: true, resume: null };

/** Here and not in the adapters, so that a workflow is validated without loading them. */
export const CAPABILITIES = {
  claude: {
    input: (version) => /^2\.[1-9]/.test(version),
    restricted: true,
    resume: true,
    models: ["sonnet", "opus", "haiku"],
    efforts: ["low", "medium", "high", "xhigh", "max"],
  },
  codex: {
    input: false,
    restricted: true,
    resume: true,
    efforts: ["minimal", "low", "medium", "high", "xhigh"],
  },
  cursor: {
    input: false,
    restricted: HOST.os !== "windows",
    resume: true,
    models: ["auto"],
    defaultModel: "auto",
  },
  pi: {
    input: false,
    // Its shell can be taken away, but its `write` tool reaches outside the worktree regardless.
    restricted: false,
    resume: true,
    efforts: ["off", "minimal", "low", "medium", "high", "xhigh"],
  },
  gemini: ACP,
  opencode: ACP,
  copilot: ACP,
  qwen: ACP,
} satisfies Record<string, Capabilities>;

export const CURATED_CATALOGS: readonly AgentCatalog[] = Object.entries(CAPABILITIES)
  .map(([name, capabilities]) => curatedCatalog(name, capabilities));

export function curatedCatalog(name: string, agent: Capabilities, version?: string): AgentCatalog {
  const { models = [], efforts = [], defaultModel = "" } = agent;
  const input = inputVerdict(agent, version);
  return { name, models, efforts, defaultModel, input, restricted: verdict(agent.restricted) };
}

export function inputVerdict({ input }: Capabilities, version?: string): Verdict {
  if (typeof input === "boolean") return verdict(input);
  return version ? verdict(input(version)) : "unknown";
}

function verdict(supported: boolean): Verdict {
  return supported ? "supported" : "unsupported";
}
