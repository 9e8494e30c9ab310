import { beginChat, ChatView } from "../views/chats/chat.ts";
import type { TaskAction } from "./action.ts";
import { askSelection } from "./selection.ts";

export const chat: TaskAction = {
  name: "chat",
  label: "Chat in its worktree",
  key: "chat",
  hint: "chat",
  applies: (task) => task.available_actions.includes("chat") && task.worktree_path !== null,
  async prepare(ui) {
    const body = await askSelection(ui);
    return async ({ id }) => {
      const opened = await ui.client.call("task_chat", { id, body });
      await beginChat(ui, opened.id);
      return undefined;
    };
  },
};

export const resumeChat: TaskAction = {
  name: "resume_chat",
  label: "Open the chat that locks it",
  key: "chat",
  hint: "chat",
  applies: (task) => task.open_chat_id !== undefined,
  prepare: (ui) => async ({ open_chat_id }) => {
    await ui.open(new ChatView(ui, open_chat_id!));
    return undefined;
  },
};
