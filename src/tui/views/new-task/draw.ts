import { chatRef } from "../../../base/chat-id.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import { paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import { faultOf } from "../../core/errors.ts";
import { columns } from "../../layout/columns.ts";
import { wrap } from "../../layout/fit.ts";
import { tallList } from "../../layout/list.ts";
import { agentTrouble } from "../agents.ts";
import type { Draft } from "./draft.ts";
import { entriesOf, type Form, resolved } from "./entries.ts";

/** `cursor` is an entry's index, or one more for the last row. While it is undefined, only the answers show. */
export function drawForm(form: Form, cursor: number | undefined, frame: Frame): Text[] {
  const { width, height } = frame;
  const { chat, edited } = form.draft;
  const heading = paint.bold(
    chat ? `Hand off chat ${chatRef(chat.id)}` : edited ? `Edit task ${edited.id}` : "New task",
  );
  const entries = entriesOf(form).filter(({ value }) => cursor !== undefined || value);
  const rows = columns(
    [{ max: 20 }, { min: 10 }],
    entries.map((
      { label, value, otherwise },
    ) => [label, value ? paint.cyan(value) : paint.dim(otherwise ?? "–")]),
    width - 2,
  );
  if (cursor === undefined) return [heading, ...rows.map((row) => ["  ", row])];
  const cautions = cautionsOf(form, frame.now).flatMap((text) =>
    wrap(paint.yellow(text), width, paint.yellow("! "))
  );
  const create = paint.bold(lastRow(form.draft));
  const { refusal } = form;
  const linesOf = (at: number) => [
    rows[at] ?? create,
    ...refusal && entries[at]?.field === refusal.details?.field
      ? wrap(paint.red(faultOf(refusal)), width - 2, paint.red("✗ "))
      : [],
  ];
  return [
    heading,
    ...tallList(rows.length + 1, cursor, height - 1 - cautions.length, linesOf),
    ...cautions,
  ];
}

function lastRow({ edited, paused, after, agents, tries = 1 }: Draft): string {
  if (edited) return "Save";
  const count = tries * (agents?.length ?? 1);
  const create = count > 1 ? `Create ${count} tries` : "Create";
  if (paused) return `${create}, paused`;
  return after.length > 0
    ? `${create}, to start after ${tasksNamed(after)}`
    : `${create} and start`;
}

function cautionsOf(form: Form, now: number): string[] {
  const used = form.draft.agents ?? resolved(form, "agent");
  const troubles = form.agents.filter(({ name }) => used.includes(name)).flatMap((agent) => {
    const trouble = agentTrouble(agent, now);
    return trouble ? [`${agent.name}: ${trouble.replace("spent", "quota spent")}`] : [];
  });
  const handOff = form.draft.chat &&
    "This ends the chat. The task gets its files and, with the same agent, its conversation.";
  return [form.fault, ...troubles, handOff].filter((text) => text !== undefined);
}
