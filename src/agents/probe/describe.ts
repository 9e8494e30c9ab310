import { timestamp } from "../../base/time.ts";
import type { AgentInfo } from "../../contract/agents.ts";
import { curatedCatalog } from "../../workflow/catalog.ts";
import type { AgentCatalog } from "../../workflow/model.ts";
import type { Identity, Offer } from "../adapter.ts";
import type { Agent } from "../registry.ts";
import type { Findings } from "./installation.ts";
import { valueOf } from "./memo.ts";

export type AgentDescription = Omit<AgentInfo, "quota">;

export function catalogOf(
  agent: Agent,
  { identity, offer }: { identity?: Identity; offer?: Offer },
): AgentCatalog {
  const curated = curatedCatalog(agent.name, agent.adapter, identity?.version);
  return {
    ...curated,
    models: [...new Set([...offer?.models ?? [], ...curated.models])],
    efforts: [...new Set([...offer?.efforts ?? [], ...curated.efforts])],
  };
}

export function describe(agent: Agent, findings: Findings, path?: string): AgentDescription {
  const identity = valueOf(findings.identity);
  const offer = findings.offer && valueOf(findings.offer);
  const catalog = catalogOf(agent, { identity, offer });
  const { version, tested = [] } = identity ?? {};
  const { error } = findings.identity;
  return {
    name: agent.name,
    available: identity !== undefined,
    ...path && { path },
    ...version && { version },
    ...error && { error },
    logged_in: findings.loggedIn ?? null,
    supports_input: catalog.input === "supported",
    version_verdict: !version ? "" : tested.includes(version) ? "tested" : "untested",
    ...tested.length > 0 && { tested_versions: tested.join(", ") },
    restricted_verdict: catalog.restricted,
    input_verdict: catalog.input,
    supports_resume: identity?.resume ?? agent.adapter.resume,
    models: sourced(catalog.models, offer?.models),
    efforts: sourced(catalog.efforts, offer?.efforts),
    default_model: catalog.defaultModel,
    default_effort: "",
    probed_at: timestamp((findings.offer ?? findings.identity).at),
    probe_error: error ?? findings.offer?.error ?? null,
  };
}

function sourced(values: readonly string[], probed: string[] = []): AgentDescription["models"] {
  return values.map((value) => ({ value, source: probed.includes(value) ? "cli" : "curated" }));
}
