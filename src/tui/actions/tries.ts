import { stateWords } from "../../display/states.ts";
import { checkedLine } from "../../display/task/checked.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { paint } from "../../display/text.ts";
import { isUndecided } from "../../task/tries.ts";
import { warningLines } from "../core/commands.ts";
import { CompareView } from "../views/compare/view.ts";
import { named, type TaskAction } from "./action.ts";
import { asParagraph } from "./review.ts";

export const pick: TaskAction = {
  name: "pick",
  label: "Pick this try",
  key: "pick",
  hint: "pick",
  isHinted: ({ state }) => state === "done",
  async prepare(ui, [task]) {
    const others = tasksNamed(task.tries!.ids.filter((id) => id !== task.id));
    await ui.ask.confirm(
      `Pick ${named([task])}?`,
      asParagraph([
        task.state === "done"
          ? checkedLine(task)
          : paint.yellow(`not done: ${stateWords(task.state)}`),
        `This cancels and archives ${others}, whose work stays in checkpoints.`,
        ...task.land ? ["It then lands by itself, if its check has passed."] : [],
      ]),
    );
    return async ({ id }) => {
      ui.print(warningLines((await ui.client.call("task_pick", { id })).warnings));
      return `Picked task ${id}`;
    };
  },
};

export const compare: TaskAction = {
  name: "compare",
  label: "Compare the tries",
  key: "compare",
  hint: "compare",
  isHinted: (task) => isUndecided(task) && !!task.base_sha,
  applies: (task) => !!task.tries,
  prepare: (ui) => async ({ id }) => {
    await ui.open(new CompareView(ui, id, pick));
    return undefined;
  },
};
