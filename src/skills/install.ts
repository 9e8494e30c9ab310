import { basename, dirname, join } from "node:path";
import { invalid, messageOf } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { entryAt, textAt } from "../disk/lookup.ts";
import { sha256 } from "../disk/sha256.ts";
import { writeAtomically } from "../disk/write.ts";
import { detectSkills } from "./detect.ts";
import { shippedSkills, type Skill, SKILL_FILE, skillPath } from "./skill.ts";

const AGENTS = ["claude", "codex", "cursor"];
/** Holds the digest of what we wrote, by which a later version tells our copy from an edited one. */
const STAMP_FILE = ".vincent-sha256";

interface Installed {
  skill: string;
  path: string;
  ok: boolean;
  error?: string;
}

interface InstallRequest {
  home: string;
  /** By default, each skill that is not current or that one of `agents` lacks. */
  names: string[];
  /** By default, all. */
  agents: string[];
  onMovedAside(from: string, to: string): void;
}

export async function installSkills(request: InstallRequest): Promise<Installed[]> {
  const skills = shippedSkills();
  requireKnown("skill", request.names, skills.map(({ name }) => name));
  requireKnown("agent", request.agents, AGENTS);
  const names = request.names.length > 0 ? request.names : await wanting(request);
  const results: Installed[] = [];
  for (const skill of skills.filter(({ name }) => names.includes(name))) {
    const error = await install(skill, request).then(() => undefined, messageOf);
    const path = skillPath(request.home, skill.name);
    results.push({ skill: skill.name, path, ok: error === undefined, error });
  }
  return results;
}

function requireKnown(kind: string, given: string[], known: string[]): void {
  const stranger = given.find((name) => !known.includes(name));
  if (stranger === undefined) return;
  throw invalid(`unknown ${kind} "${stranger}"${didYouMean(stranger, known)}`, {
    hint: `Choose from: ${known.join(", ")}`,
  });
}

async function wanting({ home, agents }: InstallRequest): Promise<string[]> {
  return (await detectSkills(home)).filter(({ state, links }) =>
    state !== "current" || agents.some((agent) => !links.some((link) => link.agent === agent))
  ).map(({ name }) => name);
}

async function install(skill: Skill, request: InstallRequest): Promise<void> {
  const { home, agents } = request;
  const store = skillPath(home, skill.name);
  await vacate(store, skill, request);
  await write(store, skill);
  for (const agent of agents.length > 0 ? agents : AGENTS) {
    const link = skillPath(home, skill.name, agent);
    // Also true where the agent's whole skills directory is a link to the shared one.
    if (await Deno.realPath(link).catch(() => {}) === await Deno.realPath(store)) continue;
    await vacate(link, skill, request);
    await Deno.mkdir(dirname(link), { recursive: true });
    await Deno.symlink(store, link, { type: "dir" }).catch(() => write(link, skill));
  }
}

async function write(directory: string, { text }: Skill): Promise<void> {
  await Deno.mkdir(directory, { recursive: true });
  writeAtomically(join(directory, SKILL_FILE), text, 0o644);
  writeAtomically(join(directory, STAMP_FILE), sha256(text), 0o644);
}

/** Clears `path`, deleting only what is as vincent wrote it. */
async function vacate(path: string, skill: Skill, request: InstallRequest): Promise<void> {
  if (!await entryAt(path)) return;
  if (await isUnedited(path, skill).catch(() => false)) {
    return await Deno.remove(path, { recursive: true });
  }
  // Not within `skills`, where an agent would load it as a second skill of the same name.
  const backups = `${dirname(path)}.bak`;
  await Deno.mkdir(backups, { recursive: true });
  let aside = join(backups, basename(path));
  for (let n = 2; await entryAt(aside); n++) aside = join(backups, `${basename(path)}-${n}`);
  await Deno.rename(path, aside);
  request.onMovedAside(path, aside);
}

async function isUnedited(directory: string, shipped: Skill): Promise<boolean> {
  const entries = await Array.fromAsync(Deno.readDir(directory));
  if (entries.some(({ name }) => name !== SKILL_FILE && name !== STAMP_FILE)) return false;
  const text = await textAt(join(directory, SKILL_FILE));
  if (text === undefined || text === shipped.text) return true;
  return sha256(text) === await textAt(join(directory, STAMP_FILE));
}
