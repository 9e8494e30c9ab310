import { invalid } from "../base/errors.ts";
import type { Output } from "../contract/operations.ts";
import type { Judgement, Outcome } from "../contract/triggers.ts";
import type { Engine } from "../engine/engine.ts";
import { faulty } from "./edit.ts";
import { cursorOwner, type Trigger, type TriggerEvent } from "./file/model.ts";
import type { TriggerFile } from "./files.ts";
import { type History, judge } from "./judge/judge.ts";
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

/** Stands for a task that an earlier event of this poll would have made. */
const UNBORN = 0;

/** As in a real pass, an event that would fire uses its key, its share of the hour and its group. */
async function judgeAll({ engine, send }: Workplace, trigger: Trigger, events: TriggerEvent[]) {
  const judgements: Judgement[] = [];
  const history = historyAfter(judgements, historyOf(engine.store, trigger));
  let requests = 0;
  for (const event of events) {
    if (requests === PASS_CAP) break;
    const { judgement } = judge(trigger, event, history);
    if (judgement.outcome === "fired" || judgement.outcome === "queued") requests++;
    const existing = judgement.in_flight?.filter((id) => id !== UNBORN);
    const in_flight = existing?.length ? existing : undefined;
    judgements.push(await vetted(send, { ...judgement, in_flight }));
  }
  return judgements;
}

/** What `past` would be, had the `judgements` so far been acted on. */
function historyAfter(judgements: readonly Judgement[], past: History): History {
  const those = (outcome: Outcome) => judgements.filter((each) => each.outcome === outcome);
  const started = (group: string, target?: number) =>
    those("fired").flatMap(({ concurrency_key, action }) => {
      const isInTheWay = concurrency_key === group || (target && action!.task_id === target);
      return isInTheWay && action!.type !== "cancel" ? action!.task_id ?? UNBORN : [];
    });
  return {
    ...past,
    isUsed: (key) => those("fired").some((each) => each.dedupe_key === key) || past.isUsed(key),
    firedInLastHour: () => those("fired").length + past.firedInLastHour(),
    inFlight: (...place) => [...new Set([...past.inFlight(...place), ...started(...place)])],
    held: (group) => [
      ...past.held(group),
      ...those("queued").flatMap((each) => each.concurrency_key === group ? each.event_id : []),
    ],
  };
}

function validTrigger({ trigger, file, errors }: TriggerFile): Trigger {
  if (trigger) return trigger;
  throw faulty(`${file} is invalid`, errors);
}
