import { lineBatches } from "../../../../base/lines.ts";
import type { StepRun, TaskDetail } from "../../../../contract/tasks/tasks.ts";
import { describeRun } from "../../../../display/task/run-detail.ts";
import { render, type Text } from "../../../../display/text.ts";
import { moves, offered } from "../../../core/commands.ts";
import type { Frame } from "../../../core/frame.ts";
import type { Command, Ui } from "../../../core/view.ts";
import { outputLines } from "../output.ts";
import type { Pane } from "../pane.ts";
import { drawTimeline, runsOf } from "./draw.ts";

export class StepsPane implements Pane {
  readonly name = "Steps";
  readonly #ui: Ui;
  /** Undefined while it follows the newest run. */
  #cursor?: number;

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  draw(task: TaskDetail, frame: Frame): Text[] {
    return drawTimeline(task, this.#cursor ?? runsOf(task).length - 1, frame);
  }

  commands(task: TaskDetail): Command[] {
    const runs = runsOf(task);
    const last = runs.length - 1;
    const run = runs[this.#cursor ?? last];
    if (!run) return [];
    return offered(
      ...moves(
        this.#cursor ?? last,
        runs.length,
        (at) => this.#cursor = at < last ? at : undefined,
      ),
      {
        key: "open_row",
        label: "Print this attempt's details",
        hint: "details",
        run: () => this.#ui.print(["", ...describeRun(task, run)]),
      },
      run.transcript_path && {
        key: "editor",
        label: "Read its transcript in the editor",
        hint: "transcript",
        run: () =>
          this.#ui.edit(ReadableStream.from(this.#transcript(task, run)), `${run.step_id}.log`),
      },
    );
  }

  async *#transcript({ id }: TaskDetail, run: StepRun): AsyncGenerator<Uint8Array> {
    const { client } = this.#ui;
    const query = { format: "normalized" } as const;
    const response = await client.send("task_transcript", { id, run_id: run.id, query });
    const encoder = new TextEncoder();
    for await (const records of lineBatches(client.chunks(response))) {
      const lines = records.flatMap((record) => outputLines(JSON.parse(record), "full"));
      yield encoder.encode(lines.map((line) => `${render(line, false)}\n`).join(""));
    }
  }
}
