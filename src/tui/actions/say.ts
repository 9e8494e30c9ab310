import { attach } from "../../client/attach.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { EFFECT_WORDS } from "../../display/task/messages.ts";
import type { TaskAction } from "./action.ts";
import { askAttachment } from "./attachment.ts";

/** Whether a message can be sent. A row of the board does not say. */
function takesMessage(task: Task): boolean {
  return task.state !== "archived" && !task.landing && !task.attached;
}

function saying(now: boolean, withFile = false): TaskAction["prepare"] {
  return async (ui, [{ id }]) => {
    const { say_effect } = await ui.client.call("task_get", { id });
    const placeholder = say_effect &&
      `it ${now ? "interrupts the agent" : EFFECT_WORDS[say_effect]}`;
    const files = withFile ? await askAttachment(ui) : undefined;
    const text = await ui.ask.text({ label: "Message", placeholder, long: true, required: true });
    return async () => {
      const { effect } = await ui.client.call("task_say", { id, body: { text, now, files } });
      return `Your message ${EFFECT_WORDS[effect]}`;
    };
  };
}

export const say: TaskAction = {
  name: "say",
  label: "Write to its agent",
  key: "free_text",
  hint: "talk",
  isHinted: ({ state }) => state === "running" || state === "queued",
  applies: takesMessage,
  prepare: saying(false),
};

export const sayNow: TaskAction = {
  name: "say",
  label: "Interrupt its agent with a message",
  applies: ({ state }) => state === "running",
  prepare: saying(true),
};

export const sayWithFile: TaskAction = {
  name: "say",
  label: "Send its agent a file or an image",
  applies: takesMessage,
  prepare: saying(false, true),
};

export const attachToAgent: TaskAction = {
  name: "attach",
  label: "Attach: open its agent's own program",
  applies: (task) => takesMessage(task) && task.worktree_path !== null,
  prepare: (ui) => async ({ id }) => {
    await ui.away(async () => void await attach(ui.client, id));
    return `Task ${id} is no longer held`;
  },
};
