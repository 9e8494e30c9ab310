import { invalid } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import type { PatchOp } from "../contract/workflows.ts";
import { formatFindings } from "../workflow/finding.ts";
import type { Client } from "./client.ts";

/** What a kind of source adds to the file. */
interface Parts {
  source?: Record<string, unknown>;
  match?: Record<string, string>;
  action?: Record<string, string>;
}

interface Starter {
  /** `name` is the key that its answer fills, as findings spell it. */
  questions: { name: string; label: string; initial?: string; placeholder?: string; long?: true }[];
  title: string;
  parts(answers: string[]): Parts;
}

const NUMBER = "{{ .Event.number }}";
const EVENT_ID = "{{ .Event.id }}";

/** What to ask a person for a first trigger of each kind of source. */
export const STARTERS: Record<string, Starter> = {
  command: {
    questions: [
      {
        name: "source.command",
        label: "Program",
        placeholder: "its path, then an argument on each line; no shell runs it",
        long: true,
      },
      { name: "source.poll_interval", label: "Poll every", initial: "5m" },
    ],
    title: EVENT_ID,
    parts: ([lines = "", poll_interval]) => {
      const command = lines.split("\n").map((word) => word.trim()).filter(Boolean);
      return { source: { command, poll_interval } };
    },
  },
  github_issues: {
    questions: [{ name: "match.labels", label: "When labelled", initial: "agent" }],
    title: `#${NUMBER} {{ .Event.Issue.Title }}`,
    parts: ([labels = ""]) => ({
      match: { action: "labeled", labels },
      action: { github_issue: NUMBER },
    }),
  },
  github_prs: {
    questions: [],
    title: `After #${NUMBER}`,
    parts: () => ({ match: { action: "merged" } }),
  },
  http: {
    questions: [
      { name: "source.signature", label: "Secret's variable", placeholder: "such as HOOK_SECRET" },
    ],
    title: EVENT_ID,
    parts: ([secret_env]) => ({
      source: { signature: { scheme: "github_hmac_sha256", secret_env } },
    }),
  },
  schedule: {
    questions: [{ name: "source.cron", label: "Cron", placeholder: "such as 30 2 * * 1-5" }],
    title: "{{ .Event.date }}",
    parts: ([cron]) => ({ source: { cron } }),
  },
};

interface NewTrigger {
  id: string;
  project_id: number;
  type: string;
  /** To the questions of its starter, in order. */
  answers: string[];
  workflow: string;
  title: string;
}

/** Writes a disabled trigger that proposes tasks. */
export async function writeStarter(client: Client, trigger: NewTrigger): Promise<void> {
  const { id, project_id, type, answers, workflow, title } = trigger;
  const parts = STARTERS[type]!.parts(answers);
  const keys = {
    source: { type, project: project_id, ...parts.source },
    ...parts.match && { match: parts.match },
    action: { type: "create_task", workflow, title, ...parts.action },
  };
  // Checked first, as the daemon writes a file that polls a command before it is made into this.
  const body = { source: JSON.stringify({ id, ...keys }), id };
  const { errors } = await client.call("trigger_validate", { body });
  if (errors.length > 0) {
    const field = errors[0]!.path;
    throw invalid(formatFindings(errors.map(({ line: _, ...rest }) => rest)), { field });
  }
  const { version } = await client.call("trigger_create", { body: { id, project_id } });
  await client.call("trigger_patch", { id, body: { version, ops: opsFor(keys) } });
}

function opsFor(keys: Record<string, Record<string, unknown>>): PatchOp[] {
  const sets = Object.entries(keys).flatMap(([section, values]) =>
    Object.entries(values).map(([name, value]): PatchOp => (
      { op: "set", path: `${section}.${name}`, value: yamlOf(value) }
    ))
  );
  const polling = ["source.command", "source.poll_interval"];
  return [...polling.map((path): PatchOp => ({ op: "remove", path })), ...sets];
}

/** JSON is YAML, but a word reads better bare. */
function yamlOf(value: unknown): string {
  if (isRecord(value)) {
    const pairs = Object.entries(value).map(([name, each]) => `${name}: ${yamlOf(each)}`);
    return `{ ${pairs.join(", ")} }`;
  }
  const json = JSON.stringify(value);
  return /^"(?!true"|false"|null")[a-z][\w-]*"$/i.test(json) ? String(value) : json;
}
