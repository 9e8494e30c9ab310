import { parseChatRef } from "../../base/chat-id.ts";
import { offered } from "../core/commands.ts";
import type { Command, Ui, View } from "../core/view.ts";
import { BoardView } from "./board/view.ts";
import { ChatView } from "./chats/chat.ts";
import { newTask } from "./new-task/view.ts";
import { TaskView } from "./task/view.ts";

/** The ways to a task from any view. */
export function taskShortcuts(ui: Ui, views: View[]): Command[] {
  const [board] = views;
  const shown = views.at(-1);
  const hint = shown instanceof BoardView ? "new" : undefined;
  return offered(
    { key: "new", label: "New task", hint, run: () => newTask(ui) },
    board instanceof BoardView &&
      {
        key: "next_attention",
        label: "Next task or chat that needs you, or is to review",
        hint: shown instanceof TaskView && shown.isDecided ? "next" : undefined,
        run: () => openNext(ui, board, shown),
      },
    { label: "Open a task by its id", run: () => openById(ui) },
  );
}

async function openNext(ui: Ui, board: BoardView, shown: View | undefined): Promise<void> {
  const { chats, tasks, before } = await board.waiting();
  const all = [
    ...chats.map(({ id }) => ({ id, View: ChatView })),
    ...tasks.map(({ id }) => ({ id, View: TaskView })),
  ];
  const present = all.findIndex(({ id, View }) => shown instanceof View && shown.id === id);
  // A task that has just been decided on has left the list, so its place in the last one counts.
  const place = before.findIndex(({ id }) => shown instanceof TaskView && shown.id === id);
  const following = present < 0 && place >= 0 && before.slice(place).values()
    .map(({ id }) => all.find((each) => each.View === TaskView && each.id === id)).find(Boolean);
  const next = following || all[(present + 1) % all.length];
  if (!next) return ui.say("Nothing needs you");
  if (next === all[present]) return ui.say("Nothing else needs you");
  if (shown instanceof TaskView || shown instanceof ChatView) ui.close(shown);
  await ui.open(new next.View(ui, next.id));
}

async function openById(ui: Ui): Promise<void> {
  const check = (text: string) => /^c?[1-9]\d*$/i.test(text.trim()) ? undefined : "Give a number";
  const typed = (await ui.ask.text({ label: "Task", check })).trim();
  const chatId = parseChatRef(typed);
  if (chatId) {
    await ui.client.call("chat_get", { id: chatId });
    return await ui.open(new ChatView(ui, chatId));
  }
  const id = Number(typed);
  await ui.client.call("task_get", { id });
  await ui.openTask(id);
}
