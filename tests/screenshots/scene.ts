import { startApp } from "../kit/app.ts";
import { startChat } from "../kit/chat.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, command, gate, waitFor } from "../kit/steps.ts";
import { CREATE, ON, TriggerHandle } from "../triggers/support.ts";
import { AFTER, BEFORE } from "./shop.ts";

const PROMPT = "{{.Task.Title}}";

const WORKFLOWS = {
  feature: {
    description: "Implement, check, and wait for a review",
    fields: [
      { name: "ticket", label: "Ticket", type: "string", pattern: "^SHOP-[0-9]+$" },
      { name: "size", label: "Size", type: "enum", values: ["small", "large"], default: "small" },
    ],
    defaults: { max_retries: 0 },
    steps: [
      agent("implement", PROMPT),
      {
        id: "verify",
        type: "parallel",
        steps: [command("lint", "echo 0 problems"), command("test", "test ! -e failing")],
      },
      gate("review", "Lint and tests pass. Read the diff, then approve it or send it back."),
      command("commit", 'git add -A && git commit -qm "{{.Task.Title}}" --allow-empty'),
    ],
  },
  fix: [agent("fix", PROMPT), command("commit", 'git add -A && git commit -qm "{{.Task.Title}}"')],
  "split-work": [
    {
      id: "refine",
      type: "loop",
      count: 2,
      steps: [command("draft", "echo drafted"), command("critique", "echo fine")],
    },
    {
      id: "migrate",
      type: "fan_out",
      lanes: [
        { id: "api", steps: [command("port", "echo ported")] },
        { id: "storefront", steps: [command("port", waitFor("never"))] },
        { id: "docs", needs: ["api", "storefront"], steps: [command("write", "true")] },
      ],
    },
    gate("review"),
  ],
};

const QUESTION = {
  header: "Time zone",
  question: "Which time zone should the export use?",
  options: [{ label: "The shop's own" }, { label: "UTC" }],
};

const ANSWER = "In `placeOrder`, which **gave up at the first 503**. It now tries five times.";

const TURNS = [
  { when: "Retry", run: 'cp -R "$SCRATCH/after/." .', cost: 0.42, say: "Orders are now retried." },
  { when: "Export", questions: [QUESTION] },
  { when: "Upgrade", run: "touch failing", cost: 1.87 },
  { when: "Cache", run: "vincent status 'Measuring the hit rate'", hang: true },
  { when: "Fix", run: "date > fixed", cost: 0.16 },
  { when: "Where", run: 'cp -R "$SCRATCH/after/." .', cost: 0.31, say: ANSWER },
];

/** A daemon with a task in each state that is worth a look: `app.tasks`, by state. */
export async function startScene() {
  const app = await startApp({
    config: { ...ON.config, max_parallel_tasks: 6 },
    env: ON.env,
    files: BEFORE,
    workflows: WORKFLOWS,
    agent: TURNS,
  });
  try {
    return Object.assign(app, { tasks: await populate(app) });
  } catch (error) {
    await app[Symbol.asyncDispose]();
    throw error;
  }
}

async function populate(app) {
  for (const [name, text] of Object.entries(AFTER)) writeFile(`${app.scratch}/after/${name}`, text);
  await app.ok("PATCH", `/v1/projects/${app.project.id}`, { name: "storefront" });
  const wanted = {
    done: ["fix", "Fix rounding in the cart total"],
    awaiting_children: ["split-work", "Move prices to integer cents"],
    running: ["feature", "Cache product images at the edge"],
    blocked: ["feature", "Upgrade the payments SDK"],
    awaiting_input: ["feature", "Export orders as CSV"],
    awaiting_gate: ["feature", "Retry failed orders with backoff"],
  };
  const tasks = {};
  for (const [state, [workflow, title]] of Object.entries(wanted)) {
    tasks[state] = await app.addTask({ workflow, title });
  }
  for (const [state, task] of Object.entries(tasks)) await task.reaches(state);
  await tasks.awaiting_gate.act("comments", {
    path: "src/orders/client.ts",
    line: 7,
    body: "A retried POST could charge twice. Send an idempotency key with it.",
  });
  return tasks;
}

/** What the other pages need, which would crowd the README's board: tries, a chat and a trigger. */
export async function addTheRest(app) {
  const tried = await app.addTask({ workflow: "fix", title: "Fix the slow search", tries: 2 });
  for (const id of (await tried.get()).tries.ids) await app.task(id).reaches("done");
  const chat = await startChat(app, { title: "Lost orders" });
  await chat.say("Where do orders get lost?");
  const trigger = new TriggerHandle(app, "bug-reports", {
    match: { action: "opened" },
    action: { ...CREATE, workflow: "fix", title: "{{ .Event.title }}" },
  });
  await trigger.push({ id: "issue-41", action: "closed" });
  await trigger.push({ id: "issue-42", action: "opened", title: "" });
  await trigger.push({ id: "issue-43", action: "opened", title: "Fix the empty cart" });
  return { tried, chat, trigger };
}
