import type { ComponentChildren } from "preact";
import { render } from "../../../display/text.ts";
import type { Tone } from "../../../display/states.ts";
import type { Query } from "../../api/query.ts";
import { Button } from "../controls/button.tsx";
import { Icon } from "../controls/icon.tsx";
import { explain } from "./explain.ts";

interface LoadedProps<Data> {
  query: Query<Data>;
  children(data: Data): ComponentChildren;
}

/** Shows a query's data, or that it is loading, or why it failed. */
export function Loaded<Data>({ query: { data, error, reload }, children }: LoadedProps<Data>) {
  if (data !== undefined) return <>{children(data)}</>;
  return error === undefined ? <Loading /> : <Failure error={error} retry={reload} />;
}

export function Loading() {
  return (
    <p class="loading" role="status">
      <Icon name="spinner" /> Loading…
    </p>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?(): void }) {
  const { message, hint } = explain(error);
  return (
    <div role="alert">
      <Notice tone="bad" title={message}>
        {hint && <p class="prose">{hint}</p>}
        {retry && (
          <div>
            <Button onClick={retry}>Try again</Button>
          </div>
        )}
      </Notice>
    </div>
  );
}

/** Stands where content would be. The children say how to get some. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

interface NoticeProps {
  tone: Tone;
  title: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({ tone, title, children }: NoticeProps) {
  return (
    <div class={`notice tone-${tone}`}>
      <Icon name={tone === "good" ? "good" : tone === "active" ? "spinner" : "attention"} />
      <div class="stack tight grow">
        <strong class="prose">{title}</strong>
        {children}
      </div>
    </div>
  );
}

/** What a step or a program said, without its colours. */
export function Detail({ text }: { text?: string | null }) {
  return text ? <p class="prose">{render(text.trim(), false)}</p> : null;
}
