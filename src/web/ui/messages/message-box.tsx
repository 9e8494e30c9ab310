import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { headBytes } from "../../../base/text.ts";
import type { Body } from "../../../contract/operations.ts";
import { joined } from "../../../display/format.ts";
import { fileNames, messageState } from "../../../display/task/messages.ts";
import { harmless } from "../../../display/text.ts";
import type { Message } from "../../../contract/messages.ts";
import { Button } from "../controls/button.tsx";
import { useDraft } from "../controls/draft.ts";
import { TextField } from "../controls/fields.tsx";
import { Form } from "../controls/form.tsx";
import { useShortcut } from "../controls/shortcuts.tsx";
import { Attachable, upload } from "./attachments.tsx";

interface BoxProps {
  /** Names its draft. */
  name: string;
  autofocus?: boolean;
  /** An agent is at work, and can be interrupted. */
  isBusy: boolean;
  submit?: string;
  hint: string;
  takesFiles?: boolean;
  send(request: { body: Body<"task_say">; headers: Record<string, string> }): Promise<unknown>;
  /** More buttons. */
  children?: ComponentChildren;
}

/** Where a person writes to the agent of a task or a chat. */
export function MessageBox(props: BoxProps) {
  const { name, autofocus, isBusy, submit = "Send", hint, takesFiles = true, children } = props;
  const draft = useDraft(name, { text: "" });
  const box = useRef<HTMLDivElement>(null);
  const isUrgent = useRef(false);
  const { text } = draft.values;
  // Sending it again, after an answer was lost, must not say it twice.
  const key = useMemo(() => crypto.randomUUID(), [text]);
  async function send() {
    const now = isUrgent.current;
    isUrgent.current = false;
    const body = { text, now, files: await upload(draft) };
    await props.send({ body, headers: { "idempotency-key": key } });
  }
  function interrupt() {
    isUrgent.current = true;
    box.current?.querySelector("form")?.requestSubmit();
  }
  useShortcut("m", "Write a message", () => box.current?.querySelector("textarea")?.focus());

  const field = (
    <TextField
      bare
      autofocus={autofocus}
      rows={3}
      label="Message"
      placeholder="Write to the agent"
      {...draft.text("text")}
    />
  );
  return (
    <div ref={box} class="composer">
      <Form submit={submit} draft={draft} disabled={!text.trim()} onSubmit={send}>
        {takesFiles ? <Attachable to={draft}>{field}</Attachable> : field}
        <div class="row composer-status">
          {children}
          <span class="hint grow">{hint}</span>
          {isBusy && (
            <Button disabled={!text.trim()} onClick={interrupt}>
              Interrupt and send
            </Button>
          )}
        </div>
      </Form>
    </div>
  );
}

/** What has been said and attached, and whether an agent has had it. */
export function MessageList({ messages }: { messages: Message[] }) {
  return (
    <>
      {messages.map((message) => (
        <div key={message.id} class="chat-prompt">
          {message.text && <p class="prose">{harmless(headBytes(message.text, 2000))}</p>}
          <p class="hint">{joined(" · ", fileNames(message), messageState(message))}</p>
        </div>
      ))}
    </>
  );
}
