import type { TriggerRequest } from "../../contract/triggers.ts";
import { TemplateError } from "../../template/error.ts";
import { renderEvent } from "../../template/event.ts";
import { literalTemplate } from "../../template/step.ts";
import { quoted } from "../../workflow/language/wording.ts";
import type { CreateAction, Reaction, Trigger, TriggerEvent } from "../file/model.ts";

/** A trigger's templates over one event. Each throws a `TemplateError` that names its key. */
export class Rendering {
  constructor(private readonly trigger: Trigger, private readonly event: TriggerEvent) {}

  text(path: string, source: string): string {
    const isForeign = ["command", "http"].includes(this.trigger.source.type);
    try {
      return renderEvent(source, this.event, !isForeign);
    } catch (cause) {
      if (!(cause instanceof TemplateError)) throw cause;
      throw new TemplateError(`${path}: ${cause.message}`, { cause });
    }
  }

  /** Trimmed, and never empty. */
  name(path: string, source: string): string {
    const name = this.text(path, source).trim();
    if (name) return name;
    throw new TemplateError(`${path}: rendered nothing for this event`);
  }

  dedupeKey(): string {
    const { dedupe_key } = this.trigger;
    if (dedupe_key) return this.name("dedupe_key", dedupe_key);
    const id = this.event.id.trim();
    if (id) return id;
    throw new TemplateError('dedupe_key: none is set, and the event has no "id"');
  }

  /** A reaction's path holds `{id}` until its task is found. */
  request(): TriggerRequest {
    const { action } = this.trigger;
    const { type } = action;
    if (type === "create_task") {
      return { type, method: "POST", path: "/v1/tasks", body: given(this.#creation(action)) };
    }
    const branch = this.name("action.branch", action.branch);
    const body = type === "cancel" ? undefined : given(this.#reaction(action));
    return { type, method: "POST", path: `/v1/tasks/{id}/${type}`, branch, body };
  }

  #creation(action: CreateAction) {
    const { source, on_fire, permission, limits } = this.trigger;
    const { title, workflow, description, fields } = action;
    return {
      project_id: source.project,
      title: this.text("action.title", title).trim(),
      workflow: workflow && this.text("action.workflow", workflow).trim() || undefined,
      description: description && this.text("action.description", description),
      fields: fields && Object.fromEntries(
        Object.entries(fields).map((
          [key, value],
        ) => [key, this.text(`action.fields.${key}`, value)]),
      ),
      github_issue: this.#number("action.github_issue", action.github_issue),
      github_pull: this.#number("action.github_pull", action.github_pull),
      paused: on_fire === "propose" || undefined,
      restricted: permission === "restricted" || undefined,
      max_task_cost_usd: limits?.max_task_cost_usd || undefined,
    };
  }

  #reaction({ type, prompt = "" }: Reaction) {
    const text = this.text("action.prompt", prompt);
    // A retry's prompt is itself a template, but what an event says must stay text.
    return {
      ...type === "follow_up"
        ? { prompt: text }
        : text.trim() && { prompt_override: literalTemplate(text) },
      paused: this.trigger.on_fire === "propose" || undefined,
    };
  }

  #number(path: string, source = ""): number | undefined {
    const text = this.text(path, source).trim();
    if (!text) return undefined;
    if (/^#?0*[1-9]\d{0,14}$/.test(text)) return Number(text.replace("#", ""));
    const hint = /e\+/.test(text) ? '; print a large number with printf "%.0f"' : "";
    throw new TemplateError(`${path}: rendered ${quoted(text)}, not a positive integer${hint}`);
  }
}

function given(body: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== undefined));
}
