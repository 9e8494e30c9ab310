// A trigger on a command, which prints the events past its cursor and the one before them.
import { renameSync } from "node:fs";
import { writeFile } from "../../kit/installation.ts";
import { until } from "../../kit/wait.ts";
import { Task } from "../task.ts";

let published = 0;

export async function armTrigger(stage) {
  const trigger = {
    ...{ id: "feed", enabled: true, on_fire: "create", permission: "workflow" },
    source: {
      ...{ type: "command", project: stage.project.id, poll_interval: "1s" },
      command: ["sh", "-c", '. "$STAND_INS"; feed'],
    },
    action: { type: "create_task", title: "{{.Event.id}}", workflow: "saved" },
  };
  publish(stage);
  writeFile(`${stage.configDir}/triggers/feed.yaml`, JSON.stringify(trigger));
  await until(
    "the trigger to seed",
    async () => (await stage.api("GET", "/v1/triggers/feed")).body.poll?.seeded,
  );
}

function publish({ scratch }) {
  renameSync(writeFile(`${scratch}/feed.new`, `${published}\n`), `${scratch}/feed`);
}

/** An event that fires again makes a task that nobody asked for, which checks.ts finds. */
export async function fire(user) {
  const titles = [`event-${++published}`, `event-${++published}`];
  publish(user.stage);
  for (const title of titles) {
    const created = () => user.heard(`title ${title}`, "task.created")[0];
    const task = new Task(user, (await user.until(`${title} to fire`, created)).task_id, "saved");
    await task.reaches("done");
    await task.archive();
  }
}
