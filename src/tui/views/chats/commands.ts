import { chatRef } from "../../../base/chat-id.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { isOfChat } from "../../../contract/events.ts";
import { joined } from "../../../display/format.ts";
import { branchLines } from "../../../display/task/facts.ts";
import { type ChatAction, chatActions, hasOwnWork } from "../../../task/chat-states.ts";
import { ARCHIVING, askToDeleteBranch, confirmDiscard } from "../../actions/removal.ts";
import { offered, succeeded, warningLines } from "../../core/commands.ts";
import type { Command, Ui } from "../../core/view.ts";
import { AnswerView } from "../answer/view.ts";
import { emptyDraft } from "../new-task/draft.ts";
import { describeTask } from "../new-task/view.ts";
import { ChatChangesView } from "./changes.ts";

/** What can be done to a chat, from the list or from within it. `ended` hears when it is over. */
export function chatCommands(ui: Ui, chat: Chat, ended = () => {}): Command[] {
  const can = (action: ChatAction) =>
    chatActions(chat.state, !!chat.linked_task_id).includes(action);
  const ending = (end: (ui: Ui, chat: Chat) => Promise<string>) => async () => {
    const outcome = await end(ui, chat);
    ended();
    ui.say(succeeded(outcome));
  };
  const toTask = () => handOff(ui, chat, ended);
  const task = chat.linked_task_id ?? chat.handoff_task_id;
  return offered(
    can("answer") && {
      key: "approve",
      label: "Answer the agent",
      hint: "answer",
      decides: chat.decision,
      run: () => answer(ui, chat),
    },
    can("cancel") &&
      { key: "cancel", label: "Stop the turn", hint: "stop", run: () => stop(ui, chat) },
    can("handoff") &&
      { key: "follow_up", label: "Hand off to a task", hint: "hand off", run: toTask },
    can("archive") &&
      { key: "archive", label: "Archive the chat", hint: "archive", run: ending(archive) },
    can("close") && { key: "archive", label: "Close the chat", hint: "close", run: ending(close) },
    can("delete") &&
      { key: "delete", label: "Delete the chat for good", hint: "delete", run: ending(remove) },
    hasOwnWork(chat) && {
      key: "land",
      label: "Show its diff, to land it",
      hint: "diff",
      run: () => ui.open(new ChatChangesView(ui, chat, ended)),
    },
    task && { key: "chat", label: "Open its task", hint: "task", run: () => ui.openTask(task) },
  );
}

function answer(ui: Ui, { id, title }: Chat): Promise<void> {
  const { client } = ui;
  return ui.open(
    new AnswerView(ui, {
      name: `chat ${chatRef(id)}`,
      title,
      read: async (signal) => (await client.call("chat_get", { id, signal })).chat,
      hears: (event) => isOfChat(event, id),
      send: (body) => client.call("chat_answer", { id, body }),
    }),
  );
}

async function stop(ui: Ui, { id }: Chat): Promise<void> {
  await ui.ask.confirm(
    `Stop this turn of chat ${chatRef(id)}?`,
    "What it has changed so far stays.",
  );
  await ui.client.call("chat_cancel", { id });
}

async function archive(ui: Ui, { id, title }: Chat): Promise<string> {
  await ui.ask.confirm(`Archive chat ${chatRef(id)} "${title}"?`, ARCHIVING);
  const chat = await ui.client.call("chat_archive", { id }).catch(async (error) => {
    await confirmDiscard(ui, error);
    return await ui.client.call("chat_archive", { id, body: { force: true } });
  });
  ui.print(warningLines(chat.warnings));
  return joined(";", `Archived chat ${chatRef(id)}`, branchLines(chat.branch_outcome)[0]?.slice(1));
}

async function close(ui: Ui, { id, linked_task_id }: Chat): Promise<string> {
  await ui.ask.confirm(
    `Close chat ${chatRef(id)}?`,
    "Any turn is stopped. The files stay as they are.",
  );
  await ui.client.call("chat_close", { id });
  return `Closed chat ${chatRef(id)}; task ${linked_task_id} is unlocked`;
}

async function remove(ui: Ui, { id, title, linked_task_id }: Chat): Promise<string> {
  await ui.ask.confirm(
    `Delete chat ${chatRef(id)} "${title}"?`,
    "Its turns and transcripts are deleted permanently.",
  );
  const delete_branch = !linked_task_id && await askToDeleteBranch(ui);
  const { branch } = await ui.client.call("chat_delete", { id, body: { delete_branch } });
  return joined(";", `Deleted chat ${chatRef(id)}`, branchLines(branch)[0]?.slice(1));
}

/** Opens the form for a task that takes over a chat's worktree and branch. */
export async function handOff(ui: Ui, chat: Chat, ended: () => void): Promise<void> {
  const project = await ui.client.call("project_get", { id: chat.project_id });
  await describeTask(ui, { ...emptyDraft(), project, chat, title: chat.title }, async (body) => {
    const { task } = await ui.client.call("chat_handoff", { id: chat.id, body });
    ended();
    return task;
  });
}
