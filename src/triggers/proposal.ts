import { join } from "node:path";
import { invalid, messageOf } from "../base/errors.ts";
import { parseRecord } from "../base/json.ts";
import { readUserFile } from "../disk/user-file.ts";
import { formatFinding } from "../workflow/finding.ts";
import { decodeText } from "../yaml/encoding.ts";
import { idOfFile, type ParsedTrigger, parseTrigger, projectOf } from "./file/parse.ts";
import { type TriggerFile, type TriggerFiles, twinFault } from "./files.ts";

const MANIFEST = "manifest.json";
const ABSENT = "absent";

/** The values that let a trigger do more, which only a person may set. */
const ARMING = { enabled: true, on_fire: "create", permission: "workflow" };

interface Staged extends ParsedTrigger {
  id: string;
  name: string;
  bytes: Uint8Array;
}

/** Installs the trigger files staged in `dir`, or none of them, and gives the paths written. */
export function applyProposal(dir: string, triggerFiles: TriggerFiles, project: number): string[] {
  const names = namesIn(dir);
  const staged = names.filter(idOfFile).map((name) => stage(dir, name));
  const manifest = names.length === 0 ? {} : readManifest(dir);
  const installed = new Map(triggerFiles.list().map((file) => [file.id, file]));
  const faults = [
    ...names.filter((name) => name !== MANIFEST && !idOfFile(name))
      .map((name) => `${name}: a proposal holds only ID.yaml files and ${MANIFEST}`),
    ...[...Map.groupBy(staged, ({ id }) => id).values()].filter((files) => files.length > 1)
      .map((files) => twinFault(files.map(({ name }) => name)).message),
    ...typeof manifest === "string" ? [manifest] : manifestFaults(manifest, staged, installed),
    ...staged.flatMap((file) =>
      fileFaults(file, installed.get(file.id), project)
        .map((fault) => `${file.name}: ${fault}`)
    ),
  ];
  if (faults.length > 0) {
    throw invalid([`the proposal is refused, and nothing was written:`, ...faults].join("\n  "), {
      hint: `Fix the files in ${dir}, then apply it again.`,
    });
  }
  const written = install(triggerFiles, staged);
  Deno.removeSync(dir, { recursive: true });
  return written;
}

function namesIn(dir: string): string[] {
  try {
    return [...Deno.readDirSync(dir)].map(({ name }) => name).sort();
  } catch (cause) {
    if (cause instanceof Deno.errors.NotFound) throw invalid(`nothing is staged in ${dir}`);
    throw invalid(`cannot read ${dir}: ${messageOf(cause)}`, { cause });
  }
}

/** The bytes are read once, so those that are checked are those that are installed. */
function stage(dir: string, name: string): Staged {
  const id = idOfFile(name)!;
  const read = readUserFile(join(dir, name));
  if (read.ok) return { id, name, bytes: read.bytes, ...parseTrigger(read.bytes, name) };
  return { id, name, bytes: new Uint8Array(), errors: [{ message: read.message }], written: {} };
}

/** The manifest, or what is wrong with it. */
function readManifest(dir: string): Record<string, unknown> | string {
  const read = readUserFile(join(dir, MANIFEST));
  if (!read.ok) return `${MANIFEST}: ${read.message}`;
  const decoded = decodeText(read.bytes);
  return decoded.ok && parseRecord(decoded.text) ||
    `${MANIFEST}: must be a JSON object that maps each id to its version or "${ABSENT}"`;
}

function manifestFaults(
  manifest: Record<string, unknown>,
  staged: Staged[],
  installed: Map<string, TriggerFile>,
): string[] {
  const ids = staged.map(({ id }) => id);
  return [...new Set([...ids, ...Object.keys(manifest)])].flatMap((id) => {
    const name = staged.find((file) => file.id === id)?.name ?? `${id}.yaml`;
    const say = (fault: string) => [`${name}: ${fault}`];
    if (!ids.includes(id)) return say(`${MANIFEST} lists it, but it is not staged`);
    if (!Object.hasOwn(manifest, id)) return say(`it has no entry in ${MANIFEST}`);
    const version = installed.get(id)?.version ?? ABSENT;
    if (version === manifest[id]) return [];
    const change = version === ABSENT ? "gone" : manifest[id] === ABSENT ? "appeared" : "changed";
    return say(`the installed file has ${change} since ${MANIFEST} was written`);
  });
}

function fileFaults(file: Staged, installed: TriggerFile | undefined, project: number): string[] {
  const faults = file.errors.map(formatFinding);
  if (installed?.twins) faults.push(installed.errors[0]!.message);
  for (const [which, version] of [["it", file], ["the installed file", installed]] as const) {
    const owner = version && projectOf(version);
    if (owner && owner !== project) {
      faults.push(`${which} belongs to project ${owner}, not ${project}`);
    }
  }
  for (const [key, value] of Object.entries(ARMING)) {
    if (file.written[key] !== value || installed?.written[key] === value) continue;
    faults.push(`"${key}: ${value}" arms the trigger, which a proposal may not do`);
  }
  return faults;
}

function install(triggerFiles: TriggerFiles, staged: Staged[]): string[] {
  const written: string[] = [];
  for (const { id, bytes } of staged) {
    const path = triggerFiles.pathOf(id);
    try {
      triggerFiles.write(id, bytes);
    } catch (cause) {
      const hint = written.length > 0 ? `Already written: ${written.join(", ")}` : undefined;
      throw invalid(`cannot write ${path}: ${messageOf(cause)}`, { hint, cause });
    }
    written.push(path);
  }
  return written;
}
