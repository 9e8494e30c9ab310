import { chatRef } from "../../../base/chat-id.ts";
import { invalid, VincentError } from "../../../base/errors.ts";
import type { Body } from "../../../contract/operations.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import type { Text } from "../../../display/text.ts";
import { moves, offered, succeeded, warningLines } from "../../core/commands.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { Cancelled } from "../../prompts/prompt.ts";
import { differences, type Draft, emptyDraft, toRequest } from "./draft.ts";
import { drawForm } from "./draw.ts";
import { contentEntries, entriesOf, type Form } from "./entries.ts";
import { chooseProject, chooseSource, chooseWorkflow } from "./origin.ts";

type Create = (body: Body<"task_create">) => Promise<Task>;

export function newTask(ui: Ui): Promise<void> {
  // Sending one request twice, as after a lost answer, makes one task.
  const keys = new Map<string, string>();
  return describeTask(ui, emptyDraft(), (body) => {
    const request = JSON.stringify(body);
    if (!keys.has(request)) keys.set(request, crypto.randomUUID());
    const headers = { "idempotency-key": keys.get(request)! };
    return ui.client.call("task_create", { body, headers });
  });
}

/** Asks what every task needs, then leaves the whole form open for review. */
export async function describeTask(ui: Ui, draft: Draft, create: Create): Promise<void> {
  const view = new TaskForm(ui, draft, create);
  const kept = ui.drafts.formOf<Draft>(view.subject);
  ui.ask.about(view.subject);
  // Asking also takes the keys that were typed ahead for the interview, which would be commands.
  const goesOn = kept && await ui.ask.pick({
    label: `Unsent draft of ${view.subject}`,
    choices: [{ value: true, label: "Go on with it", note: kept.title }, {
      value: false,
      label: "Discard it",
    }],
  });
  if (goesOn) Object.assign(draft, kept);
  else if (kept) ui.drafts.forget(view.subject);
  await ui.open(view);
  if (goesOn || draft.edited) view.goToField("title");
  else await view.interview();
}

export class TaskForm implements View {
  readonly subject: string;
  readonly #ui: Ui;
  readonly #form: Form;
  readonly #send: Create;
  /** The draft as it came, which is no loss. */
  readonly #given: Draft;
  /** Undefined during the interview. */
  #cursor?: number;

  constructor(ui: Ui, draft: Draft, create: Create) {
    this.#ui = ui;
    this.#form = { draft, agents: [] };
    this.#send = create;
    this.#given = structuredClone(draft);
    const { chat, edited } = draft;
    this.subject = chat
      ? `the hand-off of chat ${chatRef(chat.id)}`
      : edited
      ? `the edit of task ${edited.id}`
      : "a new task";
  }

  /** Tells whether an entry has that field. */
  goToField(name?: string): boolean {
    const at = entriesOf(this.#form).findIndex(({ field }) => field && field === name);
    if (at >= 0) this.#cursor = at;
    return at >= 0;
  }

  async interview(): Promise<void> {
    const ui = this.#ui;
    const { draft } = this.#form;
    try {
      if (!draft.project) await chooseProject(ui, draft, false);
      if (draft.hasGitHub) await chooseSource(ui, draft);
      await chooseWorkflow(ui, draft);
      for (const entry of contentEntries(draft)) await entry.edit(ui);
    } catch (error) {
      if (!draft.project || (error instanceof Cancelled && !this.#hasContent())) ui.close(this);
      throw error;
    } finally {
      this.#cursor = entriesOf(this.#form).length;
    }
  }

  async load(signal: AbortSignal): Promise<void> {
    const form = this.#form;
    const { project, workflow } = form.draft;
    if (!project || !workflow) return;
    const { client } = this.#ui;
    ({ agents: form.agents } = await client.call("agent_list", { signal }));
    const request = toRequest(form.draft, project);
    const { agent, model, effort, title, fields, base_branch, branch_name } = request;
    const about = { agent, model, effort, title, fields, base_branch, branch_name };
    try {
      const body = { project_id: project.id, workflow: workflow.name, ...about };
      Object.assign(form, {
        resolution: await client.call("resolve", { body, signal }),
        fault: undefined,
      });
    } catch (error) {
      if (!(error instanceof VincentError)) throw error;
      Object.assign(form, { resolution: undefined, fault: error.message });
    }
  }

  hears({ type }: { type: string }): boolean {
    return type === "agent.quota_changed" || type === "workflow.registry_changed";
  }

  draw(frame: Frame): Text[] {
    return drawForm(this.#form, this.#cursor, frame);
  }

  commands(): Command[] {
    const entries = entriesOf(this.#form);
    const cursor = this.#cursor ?? 0;
    const entry = entries[cursor];
    const create = {
      ...this.#form.draft.edited
        ? { label: "Save the task", hint: "save" }
        : { label: "Create the task", hint: "create" },
      run: () => this.#submit(),
    };
    const changing = (change: () => unknown) => async () => {
      await change();
      this.#form.refusal = undefined;
      // Another workflow brings other fields.
      this.#cursor = Math.min(cursor, entriesOf(this.#form).length);
    };
    return offered(
      ...moves(cursor, entries.length + 1, (index) => this.#cursor = index),
      entry
        ? {
          key: "open_row",
          label: "Change this",
          hint: "change",
          run: changing(() => entry.edit(this.#ui)),
        }
        : { key: "open_row", ...create },
      { key: "add", ...create, ...!entry && { hint: undefined, hidden: true } },
      entry?.clear && entry.value &&
        { key: "draft_remove", label: "Clear this", hint: "clear", run: changing(entry.clear) },
      {
        key: "editor",
        label: "Edit the description",
        hint: "describe",
        run: () => this.#describe(),
      },
    );
  }

  leaving(): void {
    const changes = differences(this.#given, this.#form.draft);
    this.#ui.drafts.keepForm(this.subject, this.#hasContent() ? changes : undefined);
  }

  /** A project and a workflow alone are no draft. */
  #hasContent(): boolean {
    const { draft } = this.#form;
    const { project: _, hasGitHub: __, workflow, ...rest } = differences(this.#given, draft);
    return Object.keys(rest).length > 0 || (!!draft.edited && !!workflow);
  }

  async #describe(): Promise<void> {
    const { draft } = this.#form;
    draft.description = (await this.#ui.edit(draft.description, "description.md")).trimEnd();
  }

  async #submit(): Promise<void> {
    try {
      await this.#create();
    } catch (error) {
      if (!(error instanceof VincentError && this.goToField(error.details?.field))) throw error;
      this.#form.refusal = error;
    }
  }

  async #create(): Promise<void> {
    const ui = this.#ui;
    const { draft } = this.#form;
    if (!draft.project || !draft.title.trim()) {
      throw invalid("give the task a title first", { field: "title" });
    }
    if (!draft.workflow && !draft.edited) {
      throw invalid("choose a workflow first", { field: "workflow" });
    }
    const task = await this.#send(toRequest(draft, draft.project));
    ui.drafts.forget(this.subject);
    ui.close(this);
    ui.print(warningLines(task.warnings));
    if (draft.edited) return ui.say(succeeded(`Saved task ${task.id}`));
    await ui.openTask(task.id);
    const made = draft.chat ? `Handed chat ${chatRef(draft.chat.id)} off to` : "Created";
    ui.say(succeeded(`${made} ${tasksNamed(task.tries?.ids ?? [task.id])}`));
  }
}
