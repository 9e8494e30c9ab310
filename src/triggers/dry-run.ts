import { invalid } from "../base/errors.ts";
import type { Output } from "../contract/operations.ts";
import type { Judgement } from "../contract/triggers.ts";
import type { Engine } from "../engine/engine.ts";
import { faulty } from "./edit.ts";
import { cursorOwner, type Trigger, type TriggerEvent } from "./file/model.ts";
import type { TriggerFile } from "./files.ts";
import { judge } from "./judge/judge.ts";
import { PASS_CAP, passFault } from "./run/armed.ts";
import { listItems } from "./run/github-pass.ts";
import { historyOf } from "./run/history.ts";
import { failureOf, rehearse, type Send } from "./run/request.ts";
import { pollCommand } from "./sources/command.ts";
import { idOf } from "./sources/event.ts";
import { changesSince, reachOf, type Snapshot } from "./sources/github-snapshot.ts";

type Polled = Output<"trigger_poll">;

interface Workplace {
  engine: Engine;
  send: Send;
}

export function testEvent(
  { engine, send }: Workplace,
  file: TriggerFile,
  data: TriggerEvent["data"],
) {
  const trigger = validTrigger(file);
  const event = { id: idOf(data), data };
  return vetted(send, judge(trigger, event, historyOf(engine.store, trigger)).judgement);
}

/** An event that would be sent, now or after its wait, meets the checks of its request. */
async function vetted(send: Send, judgement: Judgement): Promise<Judgement> {
  const { outcome, action } = judgement;
  // A request for a task that is busy can be judged only once that has finished.
  if (outcome !== "fired" && !(outcome === "queued" && !action?.task_id)) return judgement;
  try {
    await rehearse(send, judgement);
    return judgement;
  } catch (error) {
    const { detail, ...failure } = failureOf(error);
    return { ...judgement, ...failure, error: detail };
  }
}

/** What the next pass would find and make of it. */
export async function dryPoll(
  workplace: Workplace,
  file: TriggerFile,
  signal: AbortSignal,
): Promise<Polled> {
  const { engine } = workplace;
  const trigger = validTrigger(file);
  const { type } = trigger.source;
  if (type === "http" || type === "schedule") {
    throw invalid(`a trigger with the source ${type} has nothing to poll`, {
      hint: `Judge a sample event instead: vincent trigger test ${trigger.id}`,
    });
  }
  const stored = engine.store.triggerStates.cursor(cursorOwner(trigger));
  const seed = stored === undefined;
  const found = await look(engine, trigger, stored, signal).catch(passFault);
  if (typeof found === "string") {
    return { seed, events: [], truncated: 0, refused: 0, error: found };
  }
  const events = await judgeAll(workplace, trigger, found.events);
  return { seed, ...found, events, truncated: found.events.length - events.length };
}

async function look(engine: Engine, { id, source }: Trigger, stored: unknown, signal: AbortSignal) {
  if (source.type === "command") {
    const poll = { trigger: id, argv: source.command, cursor: String(stored ?? ""), signal };
    const { events, refused, cursor } = await pollCommand(engine, poll);
    return { events, refused: refused.length, cursor };
  }
  const snapshot = stored as Snapshot | undefined;
  // With nothing to compare it to, the listing need only show that GitHub answers.
  const since = snapshot ? reachOf(snapshot) : Date.now();
  const listing = await listItems(engine, source, { since });
  const changes = snapshot ? changesSince(snapshot, listing) : [];
  return { events: changes.map(({ event }) => event), refused: 0 };
}

/** As in a real pass, an event that would fire uses its key and its share of the hour. */
async function judgeAll({ engine, send }: Workplace, trigger: Trigger, events: TriggerEvent[]) {
  const past = historyOf(engine.store, trigger);
  const fired = new Set<string | undefined>();
  const history = {
    ...past,
    isUsed: (key: string) => fired.has(key) || past.isUsed(key),
    firedInLastHour: () => fired.size + past.firedInLastHour(),
  };
  const judgements: Judgement[] = [];
  let requests = 0;
  for (const event of events) {
    if (requests === PASS_CAP) break;
    const { judgement: heard } = judge(trigger, event, history);
    if (heard.outcome === "fired" || heard.outcome === "queued") requests++;
    const judgement = await vetted(send, heard);
    if (judgement.outcome === "fired") fired.add(judgement.dedupe_key);
    judgements.push(judgement);
  }
  return judgements;
}

function validTrigger({ trigger, file, errors }: TriggerFile): Trigger {
  if (trigger) return trigger;
  throw faulty(`${file} is invalid`, errors);
}
