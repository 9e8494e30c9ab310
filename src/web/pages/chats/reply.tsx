import { plural } from "../../../base/text.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { EFFECT_WORDS } from "../../../display/task/messages.ts";
import { hasEnded, isInTurn } from "../../../task/chat-states.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { toastError } from "../../ui/feedback/toast.tsx";
import { MessageBox } from "../../ui/messages/message-box.tsx";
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
      <AnswerForm
        noun="chat"
        asker={props.chat}
        send={(body) => api.call("chat_answer", { id, body })}
      />
      <Composer {...props} />
    </>
  );
}

/** A subagent's messages wait their turn, and its answers go to its coordinator too. */
function Composer({ chat, isNew, onSent }: ReplyProps) {
  const { id, state, coordinator, queued_messages } = chat;
  const isBusy = isInTurn(state);
  const stop = () => api.call("chat_cancel", { id, body: {} }).catch(toastError);
  const hint = queued_messages
    ? `${plural(queued_messages, "message")} queued`
    : isBusy && !coordinator
    ? `Your message ${EFFECT_WORDS.steer}`
    : "Ctrl+Enter sends";
  return (
    <MessageBox
      name={`chat.${id}`}
      autofocus={isNew}
      isBusy={isBusy && !coordinator}
      submit={isBusy && coordinator ? "Queue" : "Send"}
      hint={hint}
      takesFiles={!coordinator}
      send={(request) =>
        (coordinator
          ? api.call("subagent_send", { id, body: { message: request.body.text } })
          : api.call("chat_say", { id, ...request })).then(onSent)}
    >
      {isBusy && <Button onClick={stop}>Stop the turn</Button>}
    </MessageBox>
  );
}
