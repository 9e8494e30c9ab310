import { useState } from "preact/hooks";
import type { Prefill } from "../../../contract/github/github.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { Button, Segmented } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/controls/fields.tsx";
import { IconButton } from "../../ui/controls/icon.tsx";
import { Badge } from "../../ui/feedback/badge.tsx";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Dialog } from "../../ui/layout/dialog.tsx";

const KINDS = { issue: "Issues", pull: "Pull requests" };
const NOUNS = { issue: "issue", pull: "pull request" };
const LIMIT = 100;

/** The issue or pull request that a task is for. */
export interface Source {
  projectId: number;
  kind: keyof typeof KINDS;
  number: number;
}

function list(id: number, kind: Source["kind"], workflow: string | undefined, signal: AbortSignal) {
  return api.call(`project_github_${kind}s`, { id, query: { workflow, limit: LIMIT }, signal });
}

/** What the source gives to a workflow's fields, which differs from one workflow to the next. */
export function usePrefilledFields(
  projectId: number,
  source?: Source,
  workflow?: string,
): Prefill["fields"] {
  return useQuery(async (signal) => {
    const items = source ? await list(projectId, source.kind, workflow, signal) : [];
    return items.find(({ number }) => number === source?.number)?.prefill?.fields;
  }, [projectId, source, workflow]).data;
}

interface PickerProps {
  projectId: number;
  workflow?: string;
  source?: Source;
  onChange(source?: Source, prefill?: Prefill): void;
}

/** Offered only where GitHub can be used. */
export function SourcePicker(props: PickerProps) {
  const { projectId: id, source, onChange } = props;
  const [picking, setPicking] = useState(false);
  const github = useQuery((signal) => api.call("project_github", { id, signal }), [id]).data;
  if (!github?.available) return null;
  return (
    <div class="row">
      <Button onClick={() => setPicking(true)}>From an issue or pull request</Button>
      {source && (
        <>
          <Badge tone="active">{NOUNS[source.kind]} #{source.number}</Badge>
          <IconButton
            icon="close"
            label={`Drop the ${NOUNS[source.kind]}`}
            onClick={() => onChange()}
          />
        </>
      )}
      {picking && (
        <Dialog title={`Open on ${github.repo}`} onClose={() => setPicking(false)}>
          <Choices
            {...props}
            onChange={(...chosen) => {
              setPicking(false);
              onChange(...chosen);
            }}
          />
        </Dialog>
      )}
    </div>
  );
}

function Choices({ projectId, workflow, onChange }: PickerProps) {
  const [kind, setKind] = useState<Source["kind"]>("issue");
  const [search, setSearch] = useState("");
  const items = useQuery((signal) => list(projectId, kind, workflow, signal), [kind]);
  const found =
    items.data?.filter(({ number, title, labels }) =>
      `#${number} ${title} ${labels ?? ""}`.toLowerCase().includes(search.toLowerCase())
    ) ?? [];
  return (
    // This sits inside the task's form, which Enter in the search box would submit.
    <div
      class="stack"
      onKeyDown={(event) =>
        event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault()}
    >
      <Segmented label="Kind" options={KINDS} value={kind} onChange={setKind} />
      <TextField
        bare
        autofocus
        type="search"
        label="Search"
        placeholder="Search"
        value={search}
        onChange={setSearch}
      />
      <Loaded query={items}>
        {({ length }) => (
          <div class="choices">
            {found.map(({ number, title, labels, prefill }) => (
              <button
                key={number}
                type="button"
                onClick={() => onChange({ projectId, kind, number }, prefill)}
              >
                <span class="muted numeric">#{number}</span>
                <span class="grow prose">{title}</span>
                {labels?.slice(0, 2).map((label) => <Badge key={label}>{label}</Badge>)}
              </button>
            ))}
            {found.length === 0 && (
              <Empty title={`No open ${NOUNS[kind]} ${search ? "matches" : "was found"}`} />
            )}
            {length === LIMIT && <p class="hint">These are the newest {LIMIT}.</p>}
          </div>
        )}
      </Loaded>
    </div>
  );
}
