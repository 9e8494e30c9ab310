import { MINUTE_MS } from "../../../../base/duration.ts";
import type { TaskDetail } from "../../../../contract/tasks/tasks.ts";
import { withLastRead } from "../../../../display/task/pull.ts";
import type { Text } from "../../../../display/text.ts";
import { moves, offered, succeeded } from "../../../core/commands.ts";
import type { Frame } from "../../../core/frame.ts";
import type { Command, Ui } from "../../../core/view.ts";
import { clamp } from "../../../layout/list.ts";
import type { Pane } from "../pane.ts";
import { pullActions } from "./actions.ts";
import { drawPull, type PullState } from "./draw.ts";

export class PullPane implements Pane {
  readonly name = "Pull request";
  readonly everyMs = MINUTE_MS;
  readonly #ui: Ui;
  #state?: PullState;
  /** GitHub is asked sparingly: once a minute, and when the link changes or the user acts. */
  #read = { at: 0, link: "" };

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load({ id, github_pull }: TaskDetail, signal: AbortSignal): Promise<void> {
    const read = { at: Date.now(), link: JSON.stringify(github_pull) };
    if (read.link === this.#read.link && read.at - this.#read.at < MINUTE_MS) return;
    const { client } = this.#ui;
    const link = await client.call("task_github_pull", { id, signal });
    const checks = link.pull && withLastRead(
      await client.call("task_github_pull_checks", { id, signal }),
      this.#state?.checks,
      link.pull,
    );
    const cursor = clamp(this.#state?.cursor ?? 0, 1 + (checks?.runs.length ?? 0));
    this.#state = { link, checks, cursor };
    this.#read = read;
  }

  forget(): void {
    this.#read = { at: 0, link: "" };
  }

  draw(_task: TaskDetail, frame: Frame): Text[] {
    return this.#state ? drawPull(this.#state, frame) : [];
  }

  commands(task: TaskDetail): Command[] {
    const state = this.#state;
    if (!state) return [];
    const ui = this.#ui;
    const runs = state.checks?.runs ?? [];
    const url = runs[state.cursor - 1]?.url ?? state.link.pull?.url ?? state.link.compare_url;
    const actions = pullActions(ui, task, state).map(({ label, run }) => ({
      label,
      run: async () => ui.say(succeeded(await run().finally(() => this.forget()))),
    }));
    const choices = actions.map((value) => ({ value, label: value.label }));
    const choose = async () => (await ui.ask.pick({ label: "Action", choices })).run();
    return offered(
      ...moves(state.cursor, runs.length + 1, (index) => state.cursor = index),
      actions.length > 0 &&
        { key: "open_row", label: "Act on the pull request", hint: "actions", run: choose },
      url &&
        {
          key: "browser",
          label: "Open in the browser",
          hint: "browser",
          run: () => ui.browse(url),
        },
      ...actions,
    );
  }
}
