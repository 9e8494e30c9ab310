import { plural } from "../../../base/text.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { hasEnded, isInTurn } from "../../../task/chat-states.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useKeptText } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { useShortcut } from "../../ui/controls/shortcuts.tsx";
import { toastError } from "../../ui/feedback/toast.tsx";
import { AnswerForm } from "../../ui/task/answer.tsx";

interface ReplyProps {
  chat: Chat;
  /** Nothing has been said yet. */
  isNew: boolean;
  onSent(): void;
}

/** What a person can say next. */
export function Reply(props: ReplyProps) {
  const { id, state, handoff_task_id: task } = props.chat;
  if (hasEnded(state)) {
    return (
      <p class="muted chat-end">
        This chat has ended.{" "}
        {task && <a href={href(`/tasks/${task}`)}>Task #{task} has its worktree.</a>}
      </p>
    );
  }
  return (
    <>
      <AnswerForm asker={props.chat} send={(body) => api.call("chat_answer", { id, body })} />
      <Composer {...props} />
    </>
  );
}

function Composer({ chat, isNew, onSent }: ReplyProps) {
  const { id, state, coordinator, queued_messages } = chat;
  const draft = useKeptText(`chat.${id}`);
  const message = draft.value;
  const isBusy = isInTurn(state);
  async function send() {
    await api.call(coordinator ? "subagent_send" : "chat_send", { id, body: { message } });
    draft.forget();
    onSent();
  }
  const stop = () => api.call("chat_cancel", { id, body: {} }).catch(toastError);
  useShortcut("m", "Write a message", () => document.querySelector("textarea")?.focus());

  const hint = queued_messages
    ? `${plural(queued_messages, "message")} queued`
    : isBusy && !coordinator
    ? "You can send once this turn has ended"
    : "Ctrl+Enter sends";
  return (
    <div class="composer">
      <Form
        submit={isBusy && coordinator ? "Queue" : "Send"}
        disabled={!message.trim() || isBusy && !coordinator}
        onSubmit={send}
      >
        <TextField
          bare
          autofocus={isNew}
          rows={3}
          label="Message"
          placeholder="Write to the agent"
          {...draft}
        />
        <div class="row composer-status">
          {isBusy && <Button onClick={stop}>Stop the turn</Button>}
          <span class="hint grow">{hint}</span>
        </div>
      </Form>
    </div>
  );
}
