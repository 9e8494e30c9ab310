import { useId, useRef, useState } from "preact/hooks";
import { wholePermission } from "../../../display/task/permission.ts";
import { render } from "../../../display/text.ts";
import { type Answer, type InputRequest, summarizeRequest } from "../../../task/input.ts";
import { useCommand } from "../../api/command.ts";
import { Button } from "../controls/button.tsx";
import { useDraft } from "../controls/draft.ts";
import { Check, TextField } from "../controls/fields.tsx";
import { Form, isSubmitKey } from "../controls/form.tsx";
import { useJustChanged } from "../controls/repeats.ts";
import { isRefusal } from "../feedback/explain.ts";
import { Failure, Notice } from "../feedback/states.tsx";
import { toastError } from "../feedback/toast.tsx";

type Asked<Kind> = Extract<InputRequest, { kind: Kind }>;
type Question = Asked<"question">["questions"][number];

interface AnswerProps {
  noun: "task" | "chat";
  asker: { id: number; decision: string; pending_input?: InputRequest };
  send(answer: Answer & { decision: string }): Promise<unknown>;
}

/** To one question. The reason for a denial is `typed` too. */
interface Reply {
  picked: string[];
  typed: string;
}

const NO_REPLY: Reply = { picked: [], typed: "" };

interface RequestProps<Kind> {
  request: Asked<Kind>;
  /** It has only just appeared, so it cannot have been read. */
  isNew: boolean;
  replies: Reply[];
  onChange(replies: Reply[]): void;
  send(answer: Answer): Promise<unknown>;
}

/** What an agent asks, whole, with the means to reply. It must stay mounted between requests. */
export function AnswerForm(
  { noun, asker: { id, decision, pending_input: request }, send }: AnswerProps,
) {
  const isNew = useJustChanged(decision);
  // What was entered and not sent, by request. It outlasts its own, and answers no other.
  const draft = useDraft(`answer.${noun}.${id}`, { unsent: {} as Record<string, Reply[]> });
  const { unsent } = draft.values;
  const latest = useRef(unsent);
  latest.current = unsent;
  const drop = (about: string) => {
    const { [about]: _, ...others } = latest.current;
    draft.set({ unsent: others });
  };
  const asked = request ? `${decision} ${summarizeRequest(request)}` : "";
  const [sending, setSending] = useState<string>();
  async function answer(given: Answer) {
    setSending(asked);
    try {
      await send({ ...given, decision });
      drop(asked);
    } catch (error) {
      // The form that would show this one is gone, or about to go.
      if (isRefusal(error, "stale_decision")) toastError(error);
      else throw error;
    } finally {
      setSending(undefined);
    }
  }
  const shared = {
    isNew,
    replies: unsent[asked] ?? [],
    onChange: (replies: Reply[]) => draft.set({ unsent: { ...unsent, [asked]: replies } }),
    send: answer,
  };
  return (
    <>
      {request?.kind === "permission" && <Permission key={asked} request={request} {...shared} />}
      {request?.kind === "question" && <Questions key={asked} request={request} {...shared} />}
      {Object.entries(unsent).filter(([about]) => about !== asked && about !== sending).map(
        ([about, replies]) => (
          <Unsent
            key={about}
            replies={replies}
            onDiscard={() => drop(about)}
          />
        ),
      )}
    </>
  );
}

function Unsent({ replies, onDiscard }: { replies: Reply[]; onDiscard(): void }) {
  const text = replies.map(({ typed }) => typed).join("\n").trim();
  if (!text) return null;
  return (
    <Notice tone="plain" title="Your answer was not sent: its question is closed">
      <p class="prose">{text}</p>
      <div>
        <Button onClick={onDiscard}>Discard it</Button>
      </div>
    </Notice>
  );
}

function Permission({ request, isNew, replies, onChange, send }: RequestProps<"permission">) {
  const whole = wholePermission(request);
  const { busy, error, run } = useCommand();
  const reason = replies[0]?.typed ?? "";
  const disabled = busy || isNew;
  const deny = () => run(() => send({ allow: false, reason }));
  return (
    <Notice tone="attention" title={`The agent asks to use ${request.permission.tool}`}>
      {whole && <pre class="code-block">{render(whole, false)}</pre>}
      {!request.verdict_only && (
        <div onKeyDown={(event) => isSubmitKey(event) && !disabled && reason.trim() && deny()}>
          <TextField
            bare
            rows={1}
            label="Reason for a denial"
            placeholder="If you deny it, say why"
            edited={reason !== ""}
            value={reason}
            onChange={(typed) =>
              onChange([{ ...NO_REPLY, typed }])}
          />
        </div>
      )}
      {error !== undefined && <Failure error={error} />}
      <div class="row">
        <Button kind="primary" disabled={disabled} onClick={() => run(() => send({ allow: true }))}>
          Allow
        </Button>
        <Button disabled={disabled} onClick={deny}>Deny</Button>
      </div>
    </Notice>
  );
}

function Questions(props: RequestProps<"question">) {
  const { request: { questions }, isNew, send, onChange } = props;
  const replies = questions.map((_, at) => props.replies[at] ?? NO_REPLY);
  const values = replies.map(({ picked, typed }) => typed.trim() ? [...picked, typed] : picked);
  const answers = Object.fromEntries(
    questions.map((
      { text, multi_select },
      at,
    ) => [text, multi_select ? values[at]! : values[at]![0]!]),
  );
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
            onChange={(reply) => onChange(replies.with(at, reply))}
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
  const { text, header, options = [], descriptions, multi_select: several } = question;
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
      {options.map((option, at) => (
        <Check
          key={option}
          label={option}
          hint={descriptions?.[at]}
          group={several ? undefined : group}
          checked={picked.includes(option)}
          onChange={(on) => pick(option, on)}
        />
      ))}
      <TextField
        bare
        label="Your own answer"
        placeholder={options.length > 0 ? "Or answer in your own words" : "Your answer"}
        edited={typed !== ""}
        value={typed}
        onChange={(typed) => onChange({ picked: several ? picked : [], typed })}
      />
    </fieldset>
  );
}
