import { taskOf } from "../../../client/events.ts";
import { RunFeed } from "../../../client/run-feed.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { needsDecision } from "../../../display/task/attention.ts";
import { afterDone } from "../../../display/task/checked.ts";
import { paint, type Text } from "../../../display/text.ts";
import { taskCommands } from "../../actions/commands.ts";
import { offered } from "../../core/commands.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { stateWord } from "../standing.ts";
import { DiffPane } from "./diff/pane.ts";
import { drawHead, fullAccount, summary } from "./draw.ts";
import { type Detail, DETAILS, outputLines } from "./output.ts";
import type { Pane } from "./pane.ts";
import { PullPane } from "./pull/pane.ts";
import { runsOf } from "./steps/draw.ts";
import { StepsPane } from "./steps/pane.ts";

/** Output is no event, so it is looked for while something runs. */
const BUSY_MS = 250;
/** Nor is what its lanes spend. */
const LANES_MS = 5000;
/** The scrollback gets the end of what came before, and is spared a flood. */
const LIMITS = { tailBytes: 16_384, mostRecords: 5000 };

export class TaskView implements View {
  readonly id: number;
  readonly subject: string;
  readonly #ui: Ui;
  readonly #panes: Pane[];
  #shown = 0;
  #task!: TaskDetail;
  #feed?: RunFeed;
  #detail: Detail = "normal";
  #isDeleted = false;
  #hasNeededDecision = false;

  constructor(ui: Ui, id: number) {
    this.#ui = ui;
    this.id = id;
    this.subject = `task ${id}`;
    this.#panes = [new StepsPane(ui), new DiffPane(ui), new PullPane(ui)];
  }

  get everyMs(): number | undefined {
    const task: TaskDetail | undefined = this.#task;
    if (task?.state === "running" || task?.landing) return BUSY_MS;
    return task?.state === "awaiting_children" ? LANES_MS : this.#pane.everyMs;
  }

  /** It has needed a decision while on show, and no longer does. */
  get isDecided(): boolean {
    return this.#hasNeededDecision && !needsDecision(this.#task);
  }

  get #pane(): Pane {
    return this.#panes[this.#shown]!;
  }

  async load(signal: AbortSignal): Promise<void> {
    if (this.#isDeleted) return this.#ui.close(this);
    // A landing is looked at often, and changes no file of the task.
    const query = { measure: !this.#task?.landing || undefined };
    const task = await this.#ui.client.call("task_get", { id: this.id, query, signal });
    await (this.#feed ??= this.#startFeed(task)).show(task, signal);
    this.#task = task;
    this.#hasNeededDecision ||= needsDecision(task);
    await this.#pane.load?.(task, signal);
  }

  hears(event: DurableEvent): boolean {
    // Another task's landing leaves this one further behind.
    if (taskOf(event) !== this.id) return event.type === "task.landed";
    this.#isDeleted ||= event.type === "task.deleted";
    return true;
  }

  draw(frame: Frame): Text[] {
    const head = drawHead(this.#task, this.#panes.map(({ name }) => name), this.#shown, frame);
    return [
      ...head,
      ...this.#pane.draw(this.#task, { ...frame, height: frame.height - head.length }),
    ];
  }

  farewell(frame: Frame): Text[] {
    return ["", ...summary(this.#task, frame)];
  }

  commands(): Command[] {
    const ui = this.#ui;
    const task = this.#task;
    const issue = task.github_issue?.url;
    const next = this.#panes[(this.#shown + 1) % this.#panes.length]!.name;
    const actions = taskCommands(ui, task);
    const first = actions.filter(({ hint }) => hint).slice(0, 2);
    const tab = {
      key: "tab",
      label: `Show the ${next.toLowerCase()}`,
      run: () => this.#turn(1),
    } as const;
    const own = [{ ...tab, hint: next.split(" ")[0]!.toLowerCase() }, ...this.#pane.commands(task)];
    return offered(
      // The footer is short: first what this pane is for, or on the first pane what the task wants.
      ...this.#shown === 0
        ? [...first, ...own, ...actions.filter((action) => !first.includes(action))]
        : [...own.slice(1), ...actions, own[0]],
      { key: "shift+tab", label: "Previous pane", hidden: true, run: () => this.#turn(-1) },
      {
        key: "+",
        label: "Change the detail of the output",
        hint: "detail",
        run: () => this.#deepen(),
      },
      {
        key: ">",
        label: "Print all about the task",
        run: () => ui.print(fullAccount(task, ui.frame())),
      },
      task.children?.total &&
        { key: "lane", label: "Open a lane", hint: "lanes", run: () => this.#openLane() },
      issue &&
        { key: "browser", label: "Open its issue in the browser", run: () => ui.browse(issue) },
      { key: "refresh", label: "Refresh", run: () => this.#turn(0) },
    );
  }

  /** It begins with the newest run and those under way; the earlier ones are in the timeline. */
  #startFeed(task: TaskDetail): RunFeed {
    const ui = this.#ui;
    const worked = runsOf(task).findLast((run) => run.transcript_path);
    const earlier = runsOf(task).filter((run) => run !== worked && run.state !== "running");
    const passed = new Set(earlier.map(({ id }) => id));
    ui.print(["", [paint.bold(`task ${task.id}`), "  ", task.title]]);
    return new RunFeed(ui.client, task.id, {
      print: (lines) => ui.print(lines),
      linesOf: (record) => outputLines(record, this.#detail),
      includes: ({ id }) => !passed.has(id),
      limits: LIMITS,
    });
  }

  #turn(by: number): Promise<void> {
    this.#shown = (this.#shown + by + this.#panes.length) % this.#panes.length;
    this.#pane.forget?.();
    return this.#ui.reload();
  }

  /** What is in the scrollback cannot change, so the present step is printed again. */
  #deepen(): Promise<void> {
    this.#detail = DETAILS[(DETAILS.indexOf(this.#detail) + 1) % DETAILS.length]!;
    this.#feed = undefined;
    this.#ui.say(`Output: ${this.#detail}`);
    return this.#ui.reload();
  }

  async #openLane(): Promise<void> {
    const ui = this.#ui;
    const lanes = await ui.client.call("task_list", {
      query: { parent_id: this.id, archived: "all" },
    });
    const choices = lanes.toReversed()
      .map((lane) => ({
        value: lane.id,
        label: lane.lane_id ?? lane.title,
        note: [stateWord(lane), afterDone(lane)],
      }));
    await ui.openTask(await ui.ask.pick({ label: "Lane", choices }));
  }
}
