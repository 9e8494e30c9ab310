import { askForCap } from "../../actions/cap.ts";
import type { VincentError } from "../../../base/errors.ts";
import type { AgentInfo } from "../../../contract/agents.ts";
import type { Resolution } from "../../../contract/workflows.ts";
import { joined } from "../../../display/format.ts";
import { askAgent, askAgents, askTuning, SEVERAL } from "../../actions/selection.ts";
import { askField, type Field } from "../../actions/workflow.ts";
import type { Ui } from "../../core/view.ts";
import { canBeTried, type Draft, type Entry } from "./draft.ts";
import { chooseProject, chooseSource, chooseWorkflow } from "./origin.ts";
import { orderEntries, triesEntries } from "./queueing.ts";

export interface Form {
  draft: Draft;
  agents: AgentInfo[];
  /** What the daemon would make of the draft, or why it cannot tell. */
  resolution?: Resolution;
  fault?: string;
  /** Why the daemon did not take it, if one entry is at fault. */
  refusal?: VincentError;
}

export function entriesOf(form: Form): Entry[] {
  const { draft } = form;
  const project = {
    label: "Project",
    value: draft.project?.name,
    edit: (ui: Ui) => chooseProject(ui, draft),
  };
  if (!draft.project) return [project];
  return [
    ...draft.chat || draft.edited ? [] : [project],
    ...draft.hasGitHub ? [sourceEntry(draft)] : [],
    {
      label: "Workflow",
      field: "workflow",
      value: draft.workflow?.name,
      otherwise: draft.edited?.workflow ?? "required",
      edit: (ui) => chooseWorkflow(ui, draft),
    },
    ...contentEntries(draft),
    agentEntry(form),
    ...tuningEntries(form),
    ...triesEntries(draft),
    ...orderEntries(draft),
    ...branchEntries(form),
    checkEntry(draft),
    ...draft.chat || draft.edited ? [] : containerEntries(draft),
    ...restraintEntries(draft),
  ];
}

function sourceEntry(draft: Draft): Entry {
  const { source } = draft;
  return {
    label: "From",
    value: source && `${source.kind === "pull" ? "pull request" : "issue"} #${source.number}`,
    otherwise: "no issue or pull request",
    edit: (ui) => chooseSource(ui, draft),
    clear: () => draft.source = undefined,
  };
}

/** What the task is about: the workflow's fields, a title and a description. */
export function contentEntries(draft: Draft): Entry[] {
  const fieldEntry = (field: Field): Entry => ({
    label: field.label ?? field.name,
    field: `fields.${field.name}`,
    value: draft.fields[field.name],
    otherwise: field.required ? field.default ?? "required" : undefined,
    edit: async (ui) =>
      draft.fields[field.name] = await askField(ui, field, draft.fields[field.name]),
    clear: () => draft.fields[field.name] = "",
  });
  const { title, description } = draft;
  return [...(draft.workflow?.fields ?? []).map(fieldEntry), {
    label: "Title",
    field: "title",
    value: title,
    otherwise: "required",
    edit: async (ui) =>
      draft.title = await ui.ask.text({ label: "Title", initial: title, required: true }),
  }, {
    label: "Description",
    field: "description",
    value: description,
    async edit(ui) {
      const question = { label: "Description", placeholder: "optional", long: true };
      draft.description = await ui.ask.text({ ...question, initial: description });
    },
    clear: () => draft.description = "",
  }];
}

/** The distinct values that the workflow's agent steps would get. */
export function resolved({ resolution }: Form, what: "agent" | "model" | "effort"): string[] {
  return [...new Set(resolution?.steps.flatMap((step) => step[what]?.value || []))];
}

function agentEntry(form: Form): Entry {
  const { draft, agents } = form;
  return {
    label: "Agent",
    field: "agent",
    value: draft.agents?.join(", ") ?? draft.agent,
    otherwise: joined(", ", ...resolved(form, "agent")) || "default",
    async edit(ui) {
      const initial = draft.agents ? SEVERAL : draft.agent;
      const agent = await askAgent(ui, agents, initial, canBeTried(draft));
      const chosen = agent === SEVERAL ? await askAgents(ui, agents, draft.agents) : [agent];
      if (chosen.length < 2) Object.assign(draft, { agent: chosen[0], agents: undefined });
      else {Object.assign(draft, {
          agent: undefined,
          agents: chosen,
          model: undefined,
          effort: undefined,
        });}
    },
    clear: () => draft.agent = draft.agents = undefined,
  };
}

/** A model or an effort belongs to one agent, so several each use their own default. */
function tuningEntries(form: Form): Entry[] {
  const { draft, agents } = form;
  if (draft.agents) return [];
  const agent = agents.find(({ name }) => name === (draft.agent ?? resolved(form, "agent")[0]));
  return (["model", "effort"] as const).map((what) => ({
    label: what === "model" ? "Model" : "Effort",
    field: what,
    value: draft[what],
    otherwise: joined(", ", ...resolved(form, what)) || "default",
    edit: async (ui) => draft[what] = await askTuning(ui, what, agent, draft[what]),
    clear: () => draft[what] = undefined,
  }));
}

function branchEntries({ draft, resolution }: Form): Entry[] {
  const entry = (label: string, key: "base_branch" | "branch_name", otherwise?: string): Entry => ({
    label,
    field: key,
    value: draft[key],
    otherwise,
    async edit(ui) {
      const text = await ui.ask.text({ label, initial: draft[key], placeholder: otherwise });
      draft[key] = text.trim() || undefined;
    },
    clear: () => draft[key] = undefined,
  });
  const fixed = (label: string, otherwise: string, why: string): Entry => (
    { label, otherwise, edit: (ui) => ui.say(why) }
  );
  if (draft.chat) return [fixed("Branch", draft.chat.branch, "The task keeps the chat's branch")];
  const base = entry(
    "Base",
    "base_branch",
    draft.edited?.base_branch ??
      (draft.after.length > 0 ? `that of task ${draft.after[0]}` : draft.project?.default_branch),
  );
  const head = draft.source?.branch;
  if (!head) {
    return [
      base,
      entry("Branch", "branch_name", draft.edited?.branch_name ?? resolution?.branch?.value),
    ];
  }
  return [base, fixed("Branch", head, "A pull request's task works on its branch")];
}

function containerEntries(draft: Draft): Entry[] {
  const entry = (label: string, key: "image" | "runtime", placeholder: string): Entry => ({
    label,
    field: key,
    value: draft[key],
    otherwise: "as in the settings",
    async edit(ui) {
      const text = await ui.ask.text({ label, initial: draft[key], placeholder });
      draft[key] = text.trim() || undefined;
    },
    clear: () => draft[key] = undefined,
  });
  return [
    entry("Image", "image", "node:22"),
    entry("Runtime", "runtime", "docker, podman or kubernetes"),
  ];
}

function checkEntry(draft: Draft): Entry {
  const { check, edited } = draft;
  return {
    label: "Check",
    field: "check",
    value: check === false ? "none" : check === "" ? "the project's" : check,
    otherwise: edited ? "as it was" : "the project's",
    async edit(ui) {
      const kind = await ui.ask.pick({
        label: "Check the agent's work with",
        choices: [
          { value: "command", label: "A command" },
          { value: "project", label: "The project's check" },
          { value: "none", label: "No check" },
        ],
      });
      const command = { label: "Check", initial: check || "", long: true, required: true };
      if (kind === "command") draft.check = await ui.ask.text(command);
      else draft.check = kind === "none" ? false : edited && "";
    },
    clear: () => draft.check = undefined,
  };
}

function restraintEntries(draft: Draft): Entry[] {
  const flag = (label: string, key: "paused" | "restricted"): Entry => ({
    label,
    field: key,
    value: draft[key] ? "yes" : undefined,
    otherwise: "no",
    edit: () => draft[key] = !draft[key],
    clear: () => draft[key] = false,
  });
  const cap = draft.max_task_cost_usd;
  return [...draft.edited ? [] : [flag("Paused", "paused")], flag("Restricted", "restricted"), {
    label: "Cost cap",
    field: "max_task_cost_usd",
    value: cap ? `$${cap}` : undefined,
    otherwise: "as in the settings",
    async edit(ui) {
      draft.max_task_cost_usd = await askForCap(ui, cap);
    },
    clear: () => draft.max_task_cost_usd = undefined,
  }];
}
