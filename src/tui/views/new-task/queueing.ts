// The lines of the form that say when a task starts, how often it is tried, and whether it lands.
import { tasksNamed } from "../../../display/task/waits.ts";
import { MAX_TRIES } from "../../../task/tries.ts";
import { askAfter } from "../../actions/after.ts";
import { canBeTried, type Draft, type Entry } from "./draft.ts";

export function triesEntries(draft: Draft): Entry[] {
  if (!canBeTried(draft)) return [];
  const { tries, agents } = draft;
  const most = Math.floor(MAX_TRIES / (agents?.length ?? 1));
  const each = agents ? " for each agent" : "";
  const check = (text: string) =>
    /^\s*\d+\s*$/.test(text) && Number(text) >= 1 && Number(text) <= most
      ? undefined
      : `Give a number from 1 to ${most}`;
  return [{
    label: "Tries",
    field: "tries",
    value: tries ? `${tries}${each}` : undefined,
    otherwise: `1${each}`,
    async edit(ui) {
      const question = { label: `Tries${each}`, placeholder: "you then pick the best", check };
      const count = Number(await ui.ask.text(question));
      draft.tries = count > 1 ? count : undefined;
    },
    clear: () => draft.tries = undefined,
  }];
}

/** The work on a pull request has its own start, and is merged there. */
export function orderEntries(draft: Draft): Entry[] {
  if (draft.source?.kind === "pull") return [];
  const after: Entry = {
    label: "After",
    field: "after",
    value: draft.after.length > 0 ? tasksNamed(draft.after) : undefined,
    otherwise: "no task",
    edit: async (ui) =>
      draft.after = await askAfter(ui, draft.project!.id, draft.after, draft.edited?.id),
    clear: () => draft.after = [],
  };
  return [...draft.chat ? [] : [after], {
    label: "Land",
    field: "land",
    value: draft.land ? "by itself, once its check has passed" : undefined,
    otherwise: "after your review",
    edit: () => draft.land = !draft.land,
    clear: () => draft.land = false,
  }];
}
