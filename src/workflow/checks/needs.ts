import { findCycle } from "../expansion/cycle.ts";
import { quoted, suggestion } from "../language/wording.ts";
import type { Lane } from "../model.ts";

/** What is wrong with the order that `lanes` ask for, by the index of the lane at fault. */
export function* needsFaults(
  lanes: readonly Lane[],
): Generator<{ index: number; message: string }> {
  const needs = new Map(lanes.map((lane) => [lane.id, lane.needs ?? []]));
  let sound = true;
  for (const [index, lane] of lanes.entries()) {
    for (const need of lane.needs ?? []) {
      if (need === "" || (need !== lane.id && needs.has(need))) continue;
      sound = false;
      const siblings = [...needs.keys()].filter((id) => id !== lane.id);
      const fault = need === lane.id
        ? "itself; remove that need"
        : `unknown lane ${quoted(need)}${
          suggestion(need, siblings, "name a lane of the same step")
        }`;
      yield { index, message: `lane ${quoted(lane.id)} needs ${fault}` };
    }
  }
  const cycle = sound && findCycle(needs.keys(), (id) => needs.get(id) ?? []);
  if (!cycle) return;
  yield {
    index: lanes.findIndex(({ id }) => id === cycle[0]),
    message: `lanes need each other in a cycle: ${cycle.join(" -> ")}; remove one of these needs`,
  };
}
