import { invalid } from "../base/errors.ts";

interface Editable {
  id: string;
  failure_reason: string | null;
}

/** The one of `steps` that is `asked` for or, without that, the one that has failed. */
export function stepToEdit<Step extends Editable>(steps: Step[], asked?: string): Step {
  const failed = steps.filter(({ failure_reason }) => failure_reason);
  const meant = asked !== undefined
    ? steps.filter(({ id }) => id === asked)
    : failed.length > 0
    ? failed
    : steps;
  if (meant.length === 1) return meant[0]!;
  if (steps.length === 0) throw invalid("the task is at no agent or command step to edit");
  const among = (meant.length > 0 ? meant : steps).map(({ id }) => `"${id}"`).join(" or ");
  throw invalid(
    asked === undefined
      ? `name the step to edit: ${among}`
      : `step "${asked}" cannot be edited now, only ${among}`,
    { details: { field: "step" }, hint: "Give its id as --step, or to the API as `step`." },
  );
}
