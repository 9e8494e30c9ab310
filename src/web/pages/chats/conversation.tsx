import type { Message as Said } from "../../../contract/messages.ts";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { Chat, Turn } from "../../../contract/chats/chats.ts";
import { roughly } from "../../../display/format.ts";
import { reasonWords } from "../../../display/states.ts";
import { useSearchParam } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { MessageList } from "../../ui/messages/message-box.tsx";
import { Output } from "../../ui/output/output.tsx";
import { Cost } from "../../ui/task/standing.tsx";
import { Message } from "./message.tsx";
import { Prompt } from "./prompt.tsx";
import { useReadingPlace } from "./reading-place.ts";

const RECENT = 20;

interface ConversationProps {
  chat: Chat;
  turns: Turn[];
  messages: Said[];
  /** What follows the last turn. */
  children: ComponentChildren;
}

export function Conversation({ chat, turns, messages, children }: ConversationProps) {
  const [opened, setOpened] = useSearchParam("turn");
  const asked = turns.findIndex(({ seq }) => String(seq) === opened);
  const [hidden, setHidden] = useState(
    Math.max(0, Math.min(turns.length - RECENT, asked < 0 ? Infinity : asked)),
  );
  const view = useReadingPlace(asked, hidden);
  return (
    <div ref={view} class="stack conversation">
      {hidden > 0 && (
        <Button kind="quiet" onClick={() => setHidden(Math.max(0, hidden - RECENT))}>
          Show {plural(Math.min(hidden, RECENT), "earlier turn")}
        </Button>
      )}
      {turns.slice(hidden).map((turn) => (
        <Exchange
          key={turn.id}
          agent={chat.agent}
          turn={turn}
          said={messages.filter(({ run_id, state }) => run_id === turn.id && state === "delivered")}
          isOpen={String(turn.seq) === opened}
          setOpen={(open) => setOpened(open ? String(turn.seq) : "")}
        />
      ))}
      <MessageList messages={messages.filter(({ state }) => state !== "delivered")} />
      {children}
    </div>
  );
}

interface ExchangeProps {
  agent: string;
  turn: Turn;
  /** What it was told besides its prompt. */
  said: Said[];
  /** All that the agent did is shown, and not only its answer. */
  isOpen: boolean;
  setOpen(open: boolean): void;
}

function Exchange({ agent, turn, said, isOpen, setOpen }: ExchangeProps) {
  const { chat_id: id, seq, state, result_text: answer, error_message, cost_usd } = turn;
  const live = state === "running";
  // An agent's error is often its final message too.
  const isAnswer = answer && !error_message?.includes(answer);
  return (
    <article class="stack tight" tabIndex={-1} aria-label={`Turn ${seq}`}>
      <Prompt text={turn.prompt} />
      <MessageList messages={said} />
      <div class="panel chat-answer">
        <div class="row small muted">
          <strong>{agent}</strong>
          <Ago time={turn.started_at} />
          {!!turn.duration_ms && <span>{roughly(turn.duration_ms)}</span>}
          {cost_usd !== null && <Cost of={turn} />}
          {!live && (
            <button
              type="button"
              class="button quiet"
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              {isOpen ? "Hide activity" : "Activity"}
            </button>
          )}
        </div>
        {(live || isOpen) && (
          <Output
            name={`chat-${id}-turn-${seq}`}
            live={live}
            transcript={{ id, seq }}
          />
        )}
        {turn.status_message && <p class="message muted" role="status">{turn.status_message}</p>}
        {isAnswer && <Message isMarkdown text={answer} />}
        {state === "done" && !answer && <p class="message muted">It gave no answer.</p>}
        {!live && state !== "done" && <TurnFailure turn={turn} />}
      </div>
    </article>
  );
}

function TurnFailure({ turn: { state, fail_reason, error_message } }: { turn: Turn }) {
  if (fail_reason === "canceled") return <p class="message muted">You stopped this turn.</p>;
  return (
    <div class="message">
      <Notice tone="bad" title={`The turn ended early: ${reasonWords(fail_reason ?? state)}`}>
        {error_message && <p class="prose">{withControlsNamed(error_message)}</p>}
      </Notice>
    </div>
  );
}
