import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { Button } from "../controls/button.tsx";
import { Check } from "../controls/fields.tsx";
import type { Kept } from "../controls/draft.ts";
import { Form, KEEP_DRAFT } from "../controls/form.tsx";
import { isRefusal } from "../feedback/explain.ts";
import { Loaded, Notice } from "../feedback/states.tsx";
import { Dialog } from "../layout/dialog.tsx";
import { DiffSummary } from "./diff-summary.tsx";
import { reviewAnew, treeOf, useReviewed } from "./seen-diff.ts";

const CHOICES = { exclude: "Exclude", include: "Include" };
export type Choice = keyof typeof CHOICES;

/** Suspect paths, each with what the person has chosen for it. */
export type Suspects = ReadonlyMap<string, Choice | undefined>;

export function withSuspects(known: Suspects, paths: string[]): Suspects {
  return new Map([...paths.map((path) => [path, undefined] as const), ...known]);
}

/** What a request says of the work that it is about. */
export type Shipment = { tree?: string } & Partial<Record<Choice, string[]>>;

interface ShipProps {
  task: Task;
  title: string;
  submit: string;
  draft?: Kept;
  disabled?: boolean;
  /** Those known already. A refusal adds the ones that it names. */
  suspects?: Suspects;
  onSubmit(shipment: Shipment, suspects: Suspects): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}

/** A dialog that lands, pushes or merges a task's work: the work that the person was shown. */
export function ShipDialog(props: ShipProps) {
  const { task, title, submit, draft, disabled, onSubmit, onClose, children } = props;
  const query = useReviewed([task.id]);
  const reviewed = query.data?.[0];
  const [suspects, setSuspects] = useState<Suspects>(props.suspects ?? new Map());
  const [wasStale, setStale] = useState(false);
  const hasChanged = wasStale || reviewed?.kind === "changed";

  async function ship() {
    try {
      await onSubmit({ tree: treeOf(reviewed!), ...chosen(suspects) }, suspects);
      onClose();
    } catch (error) {
      if (isRefusal(error, "stale_tree")) {
        setStale(true);
        return KEEP_DRAFT;
      }
      if (isRefusal(error, "suspect_files")) {
        setSuspects(withSuspects(suspects, JSON.parse(error.details!.paths!)));
      }
      throw error;
    }
  }
  function review() {
    onClose();
    reviewAnew(task.id);
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        submit={submit}
        draft={draft}
        disabled={disabled || !reviewed || hasChanged}
        onSubmit={ship}
        onCancel={onClose}
      >
        {!hasChanged && (
          <div class="stack tight">
            <Loaded query={query}>{([only]) => <DiffSummary reviewed={only!} />}</Loaded>
          </div>
        )}
        {[...suspects].map(([path, choice]) => (
          <Suspect
            key={path}
            path={path}
            choice={choice}
            onChange={(choice) => setSuspects(new Map(suspects).set(path, choice))}
          />
        ))}
        {hasChanged && (
          <div role="alert">
            <Notice tone="attention" title="The task's files have changed since you looked">
              <p>Nothing was done. What you have typed here is kept.</p>
              <div>
                <Button onClick={review}>Show the new diff</Button>
              </div>
            </Notice>
          </div>
        )}
        {children}
      </Form>
    </Dialog>
  );
}

function chosen(suspects: Suspects): Shipment {
  const paths = [...suspects.keys()].filter((path) => suspects.get(path));
  return Object.groupBy(paths, (path) => suspects.get(path)!);
}

interface SuspectProps {
  path: string;
  choice?: Choice;
  onChange(choice: Choice): void;
}

function Suspect({ path, choice, onChange }: SuspectProps) {
  const group = useId();
  return (
    <fieldset class="field">
      <legend class="prose">
        Suspect: <code>{path}</code>
      </legend>
      <div class="row suspect-choices">
        {(Object.keys(CHOICES) as Choice[]).map((each) => (
          <Check
            key={each}
            group={group}
            label={CHOICES[each]}
            checked={each === choice}
            onChange={() => onChange(each)}
          />
        ))}
      </div>
    </fieldset>
  );
}
