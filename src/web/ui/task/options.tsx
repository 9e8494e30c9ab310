import { Check, type Option, Select, TextField } from "../controls/fields.tsx";
import { type BoundText, type Draft, filled } from "../controls/draft.ts";
import { Ago } from "../layout/time.tsx";
import { useAgents } from "./queries.ts";

export const NO_SELECTION = { agent: "", model: "", effort: "" };

/** Agent, model and effort, each blank for the default. Send `selectionOf(draft)`. */
export function SelectionFields({ draft }: { draft: Draft<typeof NO_SELECTION> }) {
  const agents = useAgents().data ?? [];
  const chosen = agents.find(({ name }) => name === draft.values.agent);
  const offered = (key: "models" | "efforts") => {
    const from = chosen ? [chosen] : agents.filter(({ available }) => available);
    return [...new Set(from.flatMap((agent) => agent[key].map(({ value }) => value)))];
  };
  const options = agents.map(({ name, available }): Option =>
    available ? [name, name] : [name, `${name} (not found)`]
  );
  return (
    <div class="field-row">
      <Select
        label="Agent"
        options={[["", "Default"], ...options]}
        hint={chosen?.quota?.spent && (
          <>
            Out of quota; resets <Ago time={chosen.quota.resets_at} />
          </>
        )}
        {...draft.text("agent")}
        onChange={(agent) => draft.set({ ...NO_SELECTION, agent })}
      />
      <TextField
        label="Model"
        placeholder="Default"
        suggestions={offered("models")}
        {...draft.text("model")}
      />
      <TextField
        label="Effort"
        placeholder="Default"
        suggestions={offered("efforts")}
        {...draft.text("effort")}
      />
    </div>
  );
}

export function selectionOf({ values: { agent, model, effort } }: Draft<typeof NO_SELECTION>) {
  return filled({ agent, model, effort });
}

export const NO_RESTRAINTS = { paused: false, restricted: false, cap: "" };

/** What a person may ask for whenever they set a task going. Send `restraintsOf(draft)`. */
export function RestraintFields({ draft }: { draft: Draft<typeof NO_RESTRAINTS> }) {
  return (
    <div class="field-row">
      <CapField {...draft.text("cap")} />
      <Check
        label="Restricted"
        hint="Agents get no full-auto permissions"
        {...draft.flag("restricted")}
      />
      <Check
        label="Start paused"
        hint="Nothing runs until you resume it"
        {...draft.flag("paused")}
      />
    </div>
  );
}

export function CapField(props: BoundText) {
  const label = "Cost cap, in dollars";
  return (
    <TextField
      label={label}
      type="number"
      step="any"
      min={0}
      placeholder="Default"
      {...props}
      name="max_task_cost_usd"
    />
  );
}

export function restraintsOf({ values: { cap, paused, restricted } }: Draft<typeof NO_RESTRAINTS>) {
  return { ...filled({ paused, restricted }), ...cap !== "" && { max_task_cost_usd: Number(cap) } };
}

const CHECKS = { project: "The project's", own: "A command of my own", none: "None" };

export const PROJECT_CHECK = { check_kind: "project" as keyof typeof CHECKS | "same", check: "" };

/** For a task that exists already. */
export const SAME_CHECK: typeof PROJECT_CHECK = { check_kind: "same", check: "" };

interface CheckProps {
  draft: Draft<typeof PROJECT_CHECK>;
  /** It began as `SAME_CHECK`. */
  canStay?: boolean;
}

/** What judges the agent's work. Send `checkOf(draft)` as `check`. */
export function CheckFields({ draft, canStay }: CheckProps) {
  const { check_kind: kind } = draft.values;
  return (
    <div class="field-row">
      <Select
        label="Check"
        options={Object.entries({ ...canStay && { same: "Unchanged" }, ...CHECKS })}
        hint={kind === "none"
          ? "Checks in the workflow still run"
          : "A failure goes back to the agent"}
        {...draft.text("check_kind")}
        name={kind === "own" ? undefined : "check"}
      />
      {kind === "own" && <TextField required mono label="Check command" {...draft.text("check")} />}
    </div>
  );
}

export function checkOf({ values: { check_kind, check } }: Draft<typeof PROJECT_CHECK>) {
  return ({ same: undefined, project: undefined, own: check, none: false } as const)[check_kind];
}

export const SAME_SESSION = { fresh: false };

export function FreshField({ draft }: { draft: Draft<typeof SAME_SESSION> }) {
  const hint = "Otherwise the agent continues its last";
  return <Check label="Start a new session" hint={hint} {...draft.flag("fresh")} />;
}

export function DeleteBranchField(props: { checked: boolean; onChange(checked: boolean): void }) {
  const hint = "Only if all of its work is on the base, by a squash too";
  return <Check label="Delete the branch too" hint={hint} {...props} />;
}
