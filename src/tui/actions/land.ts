import type { Body } from "../../contract/operations.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { FIX_THE_LANDING, LAND_FIXES } from "../../display/task/land-fixes.ts";
import { forecastLines, forecasts } from "../../display/task/land-preview.ts";
import { hasFailedToLand, offersLanding } from "../../display/task/landing.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { paint } from "../../display/text.ts";
import { inDependencyOrder } from "../../task/dependencies.ts";
import { warningLines } from "../core/commands.ts";
import type { FileChoices } from "../core/reviews.ts";
import type { Ui } from "../core/view.ts";
import { named, type Perform, type ShownTask, type Some, type TaskAction } from "./action.ts";
import {
  asParagraph,
  printSuspects,
  type Review,
  reviewLines,
  reviewOf,
  sendReviewed,
  settleFiles,
} from "./review.ts";

/** What would be landed of one task. */
interface Plan {
  review: Review;
  files?: FileChoices;
}

/** Each task after those that it builds on, which join the chosen ones if they can land now. */
async function withPredecessors(ui: Ui, chosen: readonly ShownTask[]): Promise<ShownTask[]> {
  const found = new Map(chosen.map((task) => [task.id, task]));
  for (const { waits_for } of found.values()) {
    const earlier = await Promise.all(
      waits_for.filter(({ task_id, reason }) => reason !== "landing" && !found.has(task_id))
        .map(({ task_id: id }) => ui.client.call("task_get", { id })),
    );
    // Otherwise the daemon refuses the task, and nothing should land for its sake.
    if (!earlier.every(({ available_actions }) => available_actions.includes("land"))) continue;
    for (const task of earlier) found.set(task.id, task);
  }
  return inDependencyOrder([...found.values()]);
}

const landing = { name: "land", bulk: true, gather: withPredecessors };

async function planFor(ui: Ui, tasks: Some<Task>): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const review of await Promise.all(tasks.map((task) => reviewOf(ui, task)))) {
    plans.push({ review, files: await askAboutSuspects(ui, review) });
  }
  return plans;
}

/** Asks about the suspect files at which the task's last landing stopped, if it did. */
async function askAboutSuspects(ui: Ui, review: Review): Promise<FileChoices | undefined> {
  const { task } = review;
  if (task.land_failure?.reason !== "suspect_files") return undefined;
  const before = earlierChoices(ui, review);
  const { paths, detail, hint } = task.land_failure;
  if (paths.length === 0) return before;
  printSuspects(ui, detail, hint);
  const isFixed = await ui.ask.pick({
    label: `The suspect files of task ${task.id}`,
    choices: [
      { value: false, label: "Include or leave out each" },
      { value: true, label: "They are fixed: look again" },
    ],
  });
  return isFixed ? before : await settleFiles(ui, task, paths, before);
}

/** Less those for paths that have left the diff, which the daemon would refuse. */
function earlierChoices(ui: Ui, { task, diff }: Review): FileChoices {
  const { include, exclude } = ui.reviews.choices.get(task.id) ?? {};
  const isInDiff = (chosen: string) =>
    !diff || diff.files.some(({ path }) => `${path}/`.startsWith(chosen.replace(/\/?$/, "/")));
  return { include: include?.filter(isInDiff), exclude: exclude?.filter(isInDiff) };
}

/** What the question is to say of the landing. `how` is its last line. */
type Terms = Pick<Body<"task_land">, "onto" | "check"> & { how?: string };

async function confirm(ui: Ui, tasks: Some<Task>, plans: Plan[], { how, onto, check }: Terms) {
  const previews = await Promise.all(
    plans.map(({ review: { task: { id } } }) =>
      ui.client.call("task_land_preview", { id, query: { onto } })
    ),
  );
  const bases = new Set(tasks.map((task) => onto ?? task.base_branch));
  const lines = plans.flatMap(({ review, files }, at) => {
    const own = [
      ...reviewLines(review, files),
      ...forecasts(previews[at]!, check).flatMap(forecastLines),
    ];
    if (plans.length === 1) return own;
    const needing = tasks.filter(({ waits_for }) =>
      waits_for.some(({ task_id }) => task_id === review.task.id)
    ).map(({ id }) => id);
    const why = needing.length > 0 && paint.dim(`, needed by ${tasksNamed(needing)}`);
    const caution = review.task.state === "aborted" && paint.yellow(", which was cancelled");
    return [[named([review.task]), caution, why], ...own.map((line) => ["  ", line])];
  });
  const question = `Land ${named(tasks)} on ${[...bases].join(" and ")}?`;
  await ui.ask.confirm(question, asParagraph([...lines, ...how ? [paint.dim(how)] : []]));
}

function queueing(ui: Ui, plans: Plan[], options: Body<"task_land">): Perform {
  return async ({ id, land, warnings: known }) => {
    const { review, files } = plans.find(({ review }) => review.task.id === id)!;
    const { base_branch, warnings } = await sendReviewed(
      ui,
      review,
      (tree) => ui.client.call("task_land", { id, body: { ...options, ...files, tree } }),
    ).catch(async (error) => {
      // The landing of the task before it may have let it begin to land by itself.
      const now = land && await ui.client.call("task_get", { id });
      if (now && now.landing) return now;
      throw error;
    });
    ui.print(warningLines(warnings?.filter((warning) => !known?.includes(warning))));
    ui.reviews.choices.set(id, files ?? {});
    return `Queued task ${id} to land on ${base_branch}`;
  };
}

export const land: TaskAction = {
  ...landing,
  label: "Land",
  key: "land",
  hint: "land",
  applies: offersLanding,
  isHinted: (task) => task.changes?.files !== 0,
  async prepare(ui, tasks) {
    const plans = await planFor(ui, tasks);
    const as = tasks.length > 1 ? "In this order, each as" : "As";
    const how = `${as} one commit. Nothing is pushed.`;
    await confirm(ui, tasks, plans, { how });
    const resolve = tasks.some((task) => task.land_failure?.reason === "merge_conflict") &&
      await ui.ask.yesOrNo("It conflicted last time. Let an agent resolve that?");
    return queueing(ui, plans, { resolve });
  },
};

export const landWithOptions: TaskAction = {
  ...landing,
  label: "Land, choosing how",
  applies: offersLanding,
  async prepare(ui, tasks) {
    const plans = await planFor(ui, tasks);
    const strategy = await ui.ask.pick({
      label: "Strategy",
      choices: [
        { value: "squash", label: "squash", note: "one new commit" },
        { value: "merge", label: "merge", note: "its commits, and a merge commit" },
        { value: "rebase", label: "rebase", note: "its commits, replayed" },
      ] as const,
    });
    const message = tasks.length === 1 && strategy !== "rebase"
      ? await ui.ask.text({ label: "Message", placeholder: "from its commits", long: true })
      : undefined;
    const options = await ui.ask.pickMany({
      label: "Options",
      choices: [
        { value: "check", label: "Run the check first" },
        { value: "resolve", label: "Let an agent resolve a conflict" },
        { value: "archive", label: "Archive afterwards" },
      ],
    }, ["check"]);
    const [check, resolve, archive] = ["check", "resolve", "archive"].map((o) =>
      options.includes(o)
    );
    await confirm(ui, tasks, plans, { check });
    return queueing(ui, plans, {
      strategy,
      message: message?.trim() || undefined,
      check,
      resolve,
      archive,
    });
  },
};

export const landOnto: TaskAction = {
  ...landing,
  label: "Land onto another branch",
  async prepare(ui, tasks) {
    const plans = await planFor(ui, tasks);
    const question = {
      label: "Onto",
      field: "onto",
      placeholder: "a local branch",
      required: true,
    };
    const onto = (await ui.ask.text(question)).trim();
    const how = "That becomes the base, of later tasks too, even if the landing fails.";
    await confirm(ui, tasks, plans, { how, onto });
    return queueing(ui, plans, { onto });
  },
};

export const fixLanding: TaskAction = {
  name: "follow_up",
  label: "Follow up on the failed landing",
  key: "follow_up",
  hint: "follow up",
  applies: (task) =>
    task.available_actions.includes("follow_up") && hasFailedToLand(task) &&
    LAND_FIXES[task.land_failure!.reason].includes("follow_up"),
  async prepare(ui) {
    const label = "Prompt, to which the failure's output is added";
    const prompt = await ui.ask.text({
      label,
      initial: FIX_THE_LANDING,
      long: true,
      required: true,
    });
    return async ({ id }) => {
      await ui.client.call("task_follow_up", { id, body: { prompt } });
      return `Queued task ${id} to follow up`;
    };
  },
};

export const stopLanding: TaskAction = {
  name: "land_cancel",
  label: "Give the landing up",
  key: "cancel",
  hint: "give up",
  applies: (task) => task.landing !== null,
  async prepare(ui, tasks) {
    await ui.ask.confirm(`Give up landing ${named(tasks)}?`);
    return async ({ id }) => {
      await ui.client.call("task_land_cancel", { id });
      return `Gave up landing task ${id}`;
    };
  },
};
