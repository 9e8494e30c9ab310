import { useId, useState } from "preact/hooks";
import { wholePermission } from "../../../display/task/permission.ts";
import { render } from "../../../display/text.ts";
import type { Answer, InputRequest } from "../../../task/input.ts";
import { useCommand } from "../../api/command.ts";
import { Button } from "../controls/button.tsx";
import { Check, TextField } from "../controls/fields.tsx";
import { Form } from "../controls/form.tsx";
import { useJustChanged } from "../controls/repeats.ts";
import { isRefusal } from "../feedback/explain.ts";
import { Failure, Notice } from "../feedback/states.tsx";
import { toastError } from "../feedback/toast.tsx";

type Asked<Kind> = Extract<InputRequest, { kind: Kind }>;
type Question = Asked<"question">["questions"][number];

interface AnswerProps {
  /** A task or a chat. */
  asker: { decision: string; pending_input?: InputRequest };
  send(answer: Answer & { decision: string }): Promise<unknown>;
}

interface RequestProps<Kind> {
  request: Asked<Kind>;
  /** It has only just appeared, so it cannot have been read. */
  isNew: boolean;
  send(answer: Answer): Promise<unknown>;
}

/** What an agent asks, whole, with the means to reply. It must stay mounted between requests. */
export function AnswerForm({ asker: { decision, pending_input: request }, send }: AnswerProps) {
  const isNew = useJustChanged(decision);
  // What was typed and not sent, by decision. It outlasts its question, and answers no other.
  const [unsent, setUnsent] = useState<Record<string, string>>({});
  const keep = (text: string, about = decision) => setUnsent((old) => ({ ...old, [about]: text }));
  async function answer(given: Answer) {
    keep("");
    try {
      await send({ ...given, decision });
    } catch (error) {
      keep(unsent[decision] ?? "");
      // The form that would show this one is gone, or about to go.
      if (isRefusal(error, "stale_decision")) toastError(error);
      else throw error;
    }
  }
  const shared = { isNew, send: answer };
  return (
    <>
      {request?.kind === "permission" && (
        <Permission
          key={decision}
          request={request}
          {...shared}
        />
      )}
      {request?.kind === "question" && (
        <Questions key={decision} request={request} onType={keep} {...shared} />
      )}
      {Object.entries(unsent).filter(([about, text]) => text && about !== decision).map((
        [about, text],
      ) => (
        <Notice key={about} tone="plain" title="Your answer was not sent: its question is closed">
          <p class="prose">{text}</p>
          <div>
            <Button
              onClick={() =>
                keep("", about)}
            >
              Discard it
            </Button>
          </div>
        </Notice>
      ))}
    </>
  );
}

function Permission({ request, isNew, send }: RequestProps<"permission">) {
  const whole = wholePermission(request);
  const { busy, error, run } = useCommand();
  const reply = (allow: boolean) => () => run(() => send({ allow }));
  return (
    <Notice tone="attention" title={`The agent asks to use ${request.permission.tool}`}>
      {whole && <pre class="code-block">{render(whole, false)}</pre>}
      {error !== undefined && <Failure error={error} />}
      <div class="row">
        <Button kind="primary" disabled={busy || isNew} onClick={reply(true)}>Allow</Button>
        <Button disabled={busy || isNew} onClick={reply(false)}>Deny</Button>
      </div>
    </Notice>
  );
}

interface Reply {
  picked: string[];
  typed: string;
}

function Questions(props: RequestProps<"question"> & { onType(text: string): void }) {
  const { request: { questions }, isNew, send, onType } = props;
  const [replies, setReplies] = useState<Reply[]>(questions.map(() => ({ picked: [], typed: "" })));
  const values = replies.map(({ picked, typed }) => typed.trim() ? [...picked, typed] : picked);
  const answers = Object.fromEntries(
    questions.map((
      { text, multi_select },
      at,
    ) => [text, multi_select ? values[at]! : values[at]![0]!]),
  );
  const change = (next: Reply[]) => {
    setReplies(next);
    onType(next.map(({ typed }) => typed).join("\n").trim());
  };
  return (
    <Notice tone="attention" title="The agent has a question">
      <Form
        submit="Send answer"
        disabled={isNew || values.some((given) => given.length === 0)}
        onSubmit={() => send({ answers })}
      >
        {questions.map((question, at) => (
          <QuestionField
            key={at}
            question={question}
            reply={replies[at]!}
            onChange={(reply) => change(replies.with(at, reply))}
          />
        ))}
      </Form>
    </Notice>
  );
}

interface QuestionProps {
  question: Question;
  reply: Reply;
  onChange(reply: Reply): void;
}

function QuestionField({ question, reply: { picked, typed }, onChange }: QuestionProps) {
  const { text, header, options = [], multi_select: several } = question;
  const group = useId();
  const pick = (option: string, on: boolean) => {
    if (!several) return onChange({ picked: [option], typed: "" });
    onChange({
      picked: options.filter((each) => each === option ? on : picked.includes(each)),
      typed,
    });
  };
  return (
    <fieldset class="field">
      <legend class="prose">{header && <span class="muted">{`${header}: `}</span>}{text}</legend>
      {options.map((option) => (
        <Check
          key={option}
          label={option}
          group={several ? undefined : group}
          checked={picked.includes(option)}
          onChange={(on) => pick(option, on)}
        />
      ))}
      <TextField
        bare
        label="Your own answer"
        placeholder={options.length > 0 ? "Or answer in your own words" : "Your answer"}
        value={typed}
        onChange={(typed) => onChange({ picked: several ? picked : [], typed })}
      />
    </fieldset>
  );
}
