import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { EFFECT_WORDS } from "../../../display/task/messages.ts";
import { api } from "../../api/session.ts";
import { MessageBox, MessageList } from "../../ui/messages/message-box.tsx";
import { started } from "./actions/agent-work.tsx";

/** Under the output: the messages that it does not show, and a box for the next. */
export function Talk({ task }: { task: TaskDetail }) {
  const { id, messages = [], say_effect: effect } = task;
  return (
    <>
      <MessageList messages={messages.filter(({ state }) => state !== "delivered")} />
      {effect && (
        <MessageBox
          key={id}
          name={`task.${id}`}
          isBusy={effect === "steer"}
          hint={`Your message ${EFFECT_WORDS[effect]}`}
          send={(request) => api.call("task_say", { id, ...request }).then(started)}
        />
      )}
    </>
  );
}
