import { isRecord } from "../../base/json.ts";
import type { Judgement, Outcome, TriggerRequest } from "../../contract/triggers.ts";
import { TemplateError } from "../../template/error.ts";
import { quoted } from "../../workflow/language/wording.ts";
import type { Trigger, TriggerEvent } from "../file/model.ts";
import { Rendering } from "./render.ts";

/** What judging needs to know of one trigger's past. */
export interface History {
  isUsed(dedupeKey: string): boolean;
  firedInLastHour(): number;
  taskOn(branch: string): number | undefined;
  inFlight(group: string, target?: number): number[];
  /** The ids of the events that the group holds. */
  held(group: string): string[];
}

export interface Verdict {
  /** Here `fired` means that the request should be sent. */
  judgement: Judgement;
  /** Why, in words, where the outcome does not say it all. */
  detail?: string;
  group?: string;
}

/**
 * Takes an event through every stage but the sending. One that was held has waited its turn, and
 * comes with the group that it is `releasedFrom`.
 */
export function judge(
  trigger: Trigger,
  event: TriggerEvent,
  history: History,
  releasedFrom?: string,
): Verdict {
  return new Hearing(trigger, event, history, releasedFrom).verdict();
}

/** Each stage notes what it found, and gives an outcome if it stops the event. */
class Hearing {
  readonly #render: Rendering;
  readonly #found: Omit<Judgement, "outcome">;
  #detail?: string;

  constructor(
    private readonly trigger: Trigger,
    private readonly event: TriggerEvent,
    private readonly history: History,
    private group?: string,
  ) {
    this.#render = new Rendering(trigger, event);
    this.#found = { event_id: event.id, matched: false, would_dedupe: false };
  }

  verdict(): Verdict {
    let outcome: Outcome;
    try {
      outcome = this.#match() ?? this.#guard() ?? this.#dedupe() ?? this.#rate() ?? this.#aim() ??
        this.#overrun(this.#found.action!) ?? "fired";
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      outcome = this.#fail("error", error.message);
    }
    return { judgement: { ...this.#found, outcome }, detail: this.#detail, group: this.group };
  }

  #match(): Outcome | undefined {
    const miss = firstMiss(this.trigger, this.event);
    Object.assign(this.#found, { matched: miss === undefined, match_miss: miss });
    if (miss !== undefined) return this.#stop("filtered", `did not match ${miss}`);
  }

  #guard(): Outcome | undefined {
    if (!this.trigger.if) return;
    const text = this.#found.if_rendered = this.#render.text("if", this.trigger.if).trim();
    if (text !== "true" && text !== "false") {
      return this.#fail("error", `if: rendered ${quoted(text)}, which is neither true nor false`);
    }
    this.#found.if = text === "true";
    if (text === "false") return this.#stop("filtered", "if rendered false");
  }

  #dedupe(): Outcome | undefined {
    const key = this.#found.dedupe_key = this.#render.dedupeKey();
    this.#found.would_dedupe = this.history.isUsed(key);
    if (this.#found.would_dedupe) return "deduped";
  }

  #rate(): Outcome | undefined {
    const limit = this.trigger.limits?.max_per_hour;
    if (!limit || this.history.firedInLastHour() < limit) return;
    return this.#stop("rate_limited", `limits.max_per_hour is ${limit}`);
  }

  #aim(): Outcome | undefined {
    const request = this.#found.action = this.#render.request();
    if (request.branch === undefined) return;
    const id = request.task_id = this.history.taskOn(request.branch);
    if (!id) return this.#fail("refused", `no unarchived task is on the branch ${request.branch}`);
    request.path = request.path.replace("{id}", String(id));
  }

  #overrun({ task_id: target }: TriggerRequest): Outcome | undefined {
    const { id, overrun, concurrency_key } = this.trigger;
    if (this.group !== undefined) return;
    const group = this.group = concurrency_key
      ? this.#render.name("concurrency_key", concurrency_key)
      : target
      ? `task:${target}`
      : id;
    if (overrun === "parallel") return;
    const busy = this.history.inFlight(group, target);
    Object.assign(this.#found, { overrun, concurrency_key: group });
    if (busy.length > 0) this.#found.in_flight = busy;
    if (overrun === "queue_serial" || overrun === "queue_coalesce") return this.#queue(group);
    if (busy.length === 0) return;
    this.#found[overrun === "skip" ? "would_skip" : "would_cancel"] = true;
    if (overrun === "skip") return this.#stop("superseded", `task ${busy.at(-1)} is unfinished`);
  }

  /** A group that has only just freed still holds earlier events, which must not be overtaken. */
  #queue(group: string): Outcome | undefined {
    const held = this.history.held(group);
    if (held.includes(this.event.id)) return this.#stop("superseded", "it is already held");
    if (!this.#found.in_flight && held.length === 0) return;
    this.#found.would_queue = true;
    return "queued";
  }

  #stop(outcome: Outcome, detail: string): Outcome {
    this.#detail = detail;
    return outcome;
  }

  #fail(outcome: Outcome, error: string): Outcome {
    return this.#stop(outcome, this.#found.error = error);
  }
}

/** The first key of `match` that the event fails, or else `allowed_actors` if it fails that. */
function firstMiss(trigger: Trigger, { data }: TriggerEvent): string | undefined {
  const { match = {}, allowed_actors } = trigger;
  const miss = Object.keys(match).sort()
    .find((path) => !textsAt(data, path).some((text) => match[path]!.includes(text)));
  if (miss !== undefined || !allowed_actors) return miss;
  const author = typeof data.author === "string" && data.author.toLowerCase();
  const isAllowed = author && allowed_actors.some((login) => login.toLowerCase() === author);
  return isAllowed ? undefined : "allowed_actors";
}

function textsAt(data: unknown, path: string): string[] {
  const found = path.split(".").reduce(
    (value, key) => isRecord(value) && Object.hasOwn(value, key) ? value[key] : null,
    data,
  );
  return [found].flat().filter((value) => typeof value !== "object").map(String);
}
