import type { Environment } from "../../config/environment.ts";
import type { Agents } from "../../agents/agents.ts";
import { timestamp } from "../../base/time.ts";
import { type Dirs, homeDirectory } from "../../config/dirs.ts";
import type { Config } from "../../config/settings.ts";
import { AgentSummary } from "../../contract/agents.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import type { GitHub } from "../../github/github.ts";
import { detectSkills } from "../../skills/detect.ts";
import { examineLog, examinePaths } from "./files.ts";
import { findProblems } from "./problems.ts";
import { examineContainer, examineGitHub, examineSandbox } from "./tools.ts";
import { examineCluster } from "./cluster.ts";

const AgentBase = AgentSummary.omit({ quota: true });

interface Patient {
  dirs: Dirs;
  config: Config;
  agents: Agents;
  github: GitHub;
  /** Whether to ask the agents anew. */
  probe: boolean;
  /** That of whoever asks the daemon, whose PATH may lead to other agents. */
  caller?: Environment;
}

/** The groups that a daemon knows better than a command does. */
type Groups = {
  [Name in "daemon" | "database" | "update" | "backup" | "storage" | "tasks"]:
    | Report[Name]
    | Promise<Report[Name]>;
};

/** Completes a report with the groups that are found alike with and without a daemon. */
export async function compileReport(patient: Patient, groups: Groups): Promise<Report> {
  const { dirs, config, agents, github, probe, caller } = patient;
  const found = await settled({
    generated_at: timestamp(Date.now()),
    paths: examinePaths(dirs, agents.searchPath(caller)),
    log: examineLog(dirs),
    agents: agents.describe({ refresh: probe, caller }).then((all) =>
      all.map((agent) => ({
        ...AgentBase.parse(agent),
        login_hint: agent.logged_in === false ? agents.loginHintOf(agent.name) : undefined,
      }))
    ),
    github: examineGitHub(config.github, github),
    sandbox: examineSandbox(config.sandbox),
    container: examineContainer(config),
    kubernetes: examineCluster(dirs, config, probe),
    // With no home there is nowhere for a skill to be.
    skills: Promise.try(homeDirectory).then(detectSkills, () => []),
    ...groups,
  });
  return { ...found, problems: findProblems(found) };
}

async function settled<T extends object>(pending: T): Promise<{ [K in keyof T]: Awaited<T[K]> }> {
  const entries = Object.entries(pending).map(async ([key, value]) => [key, await value]);
  return Object.fromEntries(await Promise.all(entries));
}
