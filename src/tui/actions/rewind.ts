import { rewindNotice } from "../../display/task/rewind.ts";
import type { TaskAction } from "./action.ts";

export const rewind: TaskAction = {
  name: "rewind",
  label: "Rewind to before a step, or undo that",
  async prepare(ui, [{ id, decision }]) {
    const { rewind_points = [], can_undo_rewind } = await ui.client.call("task_get", { id });
    const point = await ui.ask.pick({
      label: "Rewind to before",
      choices: [
        ...rewind_points.toReversed().map((point) => ({ value: point, label: point.step })),
        ...can_undo_rewind ? [{ value: undefined, label: "Undo the last rewind" }] : [],
      ],
    });
    const text = point?.takes_prompt &&
      await ui.ask.text({
        label: "Another prompt",
        field: "prompt",
        placeholder: "or the same again",
        long: true,
      });
    const how = point && await ui.ask.pick({
      label: "Then",
      choices: [{ value: "run", label: "Run on" }, { value: "wait", label: "Wait, paused" }],
    });
    const body = {
      to: point?.step,
      undo: !point,
      prompt: text || undefined,
      paused: how === "wait",
      decision,
    };
    return async () => {
      const { commands_run } = await ui.client.call("task_rewind", { id, body });
      return rewindNotice(id, body.to, commands_run);
    };
  },
};
