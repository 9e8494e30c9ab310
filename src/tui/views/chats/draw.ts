import { chatRef } from "../../../base/chat-id.ts";
import { plural } from "../../../base/text.ts";
import type { Chat, Turn } from "../../../contract/chats/chats.ts";
import type { Project } from "../../../contract/projects.ts";
import { coordinatorWords } from "../../../display/chat.ts";
import { inStateColour, joined } from "../../../display/format.ts";
import { totals } from "../../../display/task/facts.ts";
import { paint, type Text } from "../../../display/text.ts";
import { hasEnded } from "../../../task/chat-states.ts";
import { summarizeRequest } from "../../../task/input.ts";
import type { Frame } from "../../core/frame.ts";
import type { Column } from "../../layout/columns.ts";
import { age, money } from "../../layout/figures.ts";
import { clip, spread, widthOf, wrap } from "../../layout/fit.ts";
import { heading, listing, type Rows } from "../../layout/listing.ts";
import type { ChatRow } from "./rows.ts";

export interface ChatsState {
  rows: Rows<ChatRow>;
  projects: Project[];
  archived: boolean;
  /** How many reports wait in inboxes. */
  reports: number;
}

const COLUMNS: Column[] = [
  { title: "ID", side: "right" },
  { title: "STATE" },
  { title: "AGENT", max: 16, optional: 1 },
  { title: "PROJECT", max: 16, optional: 4 },
  { title: "FOR", max: 24, optional: 3 },
  { title: "AGE", side: "right", optional: 2 },
  { title: "TITLE", min: 24 },
];

export function drawChats({ rows, projects, archived, reports }: ChatsState, frame: Frame): Text[] {
  const { keys, now, width } = frame;
  const inbox = reports > 0 && paint.yellow(`${plural(reports, "report")} in the inbox (tab)`);
  return listing({
    head: heading("Chats", [archived && paint.cyan("archived"), inbox], width),
    columns: COLUMNS,
    rows,
    cells: ({ chat, isNested }) => [
      chatRef(chat.id),
      inStateColour(chat.state),
      chat.agent,
      paint.dim(projects.find(({ id }) => id === chat.project_id)?.name),
      paint.dim(owner(chat)),
      paint.dim(age(chat.updated_at, now)),
      [isNested && paint.dim("└ "), chat.title],
    ],
    about: ({ chat }) => [asking(chat), paint.dim(joined(" · ", role(chat), chat.branch))],
    empty: archived
      ? `No chat has ended. Press ${keys.scope} to go back.`
      : "No open chats. In a chat you talk to an agent that has a worktree of its own. " +
        `Press ${keys.add} to start one.`,
  }, frame);
}

function owner({ coordinator, linked_task_id, handoff_task_id }: Chat): string | undefined {
  const task = linked_task_id ?? handoff_task_id;
  return task ? `task ${task}` : coordinator && coordinatorWords(coordinator);
}

function role(chat: Chat): string {
  return joined(
    " · ",
    chat.linked_task_id && `on task ${chat.linked_task_id}`,
    chat.handoff_task_id && `now task ${chat.handoff_task_id}`,
    chat.coordinator && `subagent of ${coordinatorWords(chat.coordinator)}`,
    chat.peer_of && `peer of chat ${chatRef(chat.peer_of)}`,
    chat.queued_messages && `${plural(chat.queued_messages, "message")} queued`,
  );
}

function asking({ pending_input: request }: Chat): Text {
  return request && [paint.yellow("It asks: "), summarizeRequest(request)];
}

/** What stands under a conversation, which is itself in the scrollback. */
export function drawChat(chat: Chat, turns: Turn[], { width, now, keys }: Frame): Text[] {
  const name = [paint.bold(`chat ${chatRef(chat.id)}`), "  ", chat.title];
  const turn = turns.at(-1);
  const time = chat.state === "running" && turn && paint.dim(` for ${age(turn.started_at, now)}`);
  const state = [inStateColour(chat.state), time];
  const facts = joined(
    " · ",
    joined(" ", chat.agent, chat.model, chat.effort),
    role(chat),
    plural(turns.length, "turn"),
    money(totals(turns)),
    chat.branch,
  );
  const lock = `The task is locked until you close this chat, through ${keys.palette}`;
  return [
    paint.dim("─".repeat(width)),
    spread(name, state, Math.min(width, widthOf([name, "  ", state]))),
    ...wrap(paint.dim(facts), width),
    ...chat.linked_task_id && !hasEnded(chat.state) ? wrap(paint.dim(lock), width) : [],
    ...turn?.status_message ? wrap(paint.yellow(turn.status_message), width) : [],
    ...chat.pending_input ? clip(wrap(asking(chat), width), 4) : [],
  ];
}
