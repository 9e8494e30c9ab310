import { VincentError } from "../../../../base/errors.ts";
import { type Diff, readDiff, readLaneDiffs } from "../../../../client/diff.ts";
import type { Comment } from "../../../../contract/tasks/review.ts";
import type { TaskDetail } from "../../../../contract/tasks/tasks.ts";
import {
  fileStats,
  parsePatch,
  type PatchFile,
  type PatchLine,
  patchPainter,
  sizeText,
} from "../../../../display/task/patch.ts";
import { paint, type Text } from "../../../../display/text.ts";
import { isRefusal } from "../../../actions/review.ts";
import { moves, offered, succeeded } from "../../../core/commands.ts";
import type { Frame } from "../../../core/frame.ts";
import { type Outline, outlineOf } from "../../../core/reviews.ts";
import type { Command, Ui } from "../../../core/view.ts";
import { wrap } from "../../../layout/fit.ts";
import { clamp, toggled } from "../../../layout/list.ts";
import type { Pane } from "../pane.ts";
import { drawDiff } from "./draw.ts";
import { type DiffRow, diffRows, placeOf, rowKey } from "./rows.ts";
import { fetchCommand } from "./omitted.ts";

/** How often git is asked while the task stays as it is: a step or a person may be editing. */
const FRESH_MS = 3000;

export class DiffPane implements Pane {
  readonly name = "Diff";
  readonly everyMs = 2 * FRESH_MS;
  readonly #ui: Ui;
  #diff?: Diff;
  #files?: PatchFile[];
  #outline?: Outline;
  /** Why there is no diff, as before the task has a worktree. */
  #absence?: string;
  #comments: Comment[] = [];
  /** The ids of those removed here, the latest last. */
  readonly #removed: number[] = [];
  #unfolded: ReadonlySet<string> = new Set();
  #rows: DiffRow[] = [];
  #cursor = 0;
  #read = { at: 0, state: "" };

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load({ id, state }: TaskDetail, signal: AbortSignal): Promise<void> {
    const { client, reviews } = this.#ui;
    this.#comments = await client.call("task_comment_list", { id, signal });
    const isFresh = state === this.#read.state && Date.now() - this.#read.at <= FRESH_MS &&
      reviews.seen.get(id) === this.#outline;
    if (!isFresh) await this.#refresh(id, state, signal);
    this.#arrange();
  }

  async #refresh(id: number, state: string, signal: AbortSignal): Promise<void> {
    const { client, reviews, ask } = this.#ui;
    try {
      const diff = await readDiff(client, id, signal);
      // Whoever answers a prompt is not reading, and answers about the diff as it was.
      if (ask.isOpen) return;
      this.#diff = diff;
      this.#files = parsePatch(diff.patch);
      this.#outline = outlineOf(diff);
      this.#absence = undefined;
      reviews.seen.set(id, this.#outline);
    } catch (error) {
      if (!(error instanceof VincentError)) throw error;
      [this.#diff, this.#files, this.#absence] = [undefined, [], error.message];
    }
    this.#read = { at: Date.now(), state };
  }

  forget(): void {
    this.#read.at = 0;
  }

  draw(_task: TaskDetail, frame: Frame): Text[] {
    if (this.#absence) return wrap(paint.dim(this.#absence), frame.width, "  ");
    return this.#files ? drawDiff(this.#rows, this.#cursor, this.#outline!.notes, frame) : [];
  }

  commands({ id, children, diff_steps = [] }: TaskDetail): Command[] {
    const row = this.#rows[this.#cursor];
    const ofStep = diff_steps.length > 0 &&
      { label: "Print what one step changed", run: () => this.#printStep(id, diff_steps) };
    const ofLane = !!children?.total &&
      { label: "Print what one lane changed", run: () => this.#printLane(id) };
    const undo = this.#removed.length > 0 && {
      key: "undo",
      label: "Bring back the comment that was removed",
      hint: "undo",
      run: () => this.#restore(id),
    } as const;
    if (!row) return offered(undo, ofStep, ofLane);
    const ui = this.#ui;
    const tree = this.#outline?.tree;
    const patch = this.#diff?.patch ?? "";
    const isFolded = !this.#unfolded.has(row.path);
    const fold = () => this.#fold(toggled(this.#unfolded, row.path), row.path);
    const all = new Set(this.#unfolded.size > 0 ? [] : this.#files?.map(({ path }) => path));
    return offered(
      ...moves(this.#cursor, this.#rows.length, (index) => this.#cursor = index),
      row.kind === "line" && {
        key: "free_text",
        label: "Comment on this line",
        hint: "comment",
        run: () => this.#comment(id, row.path, row.line, tree),
      },
      row.kind === "comment" && {
        key: "free_text",
        label: "Edit this comment",
        hint: "edit",
        run: () => this.#edit(id, row.comment),
      },
      row.kind === "comment" && {
        key: "draft_remove",
        label: "Remove this comment",
        hint: "remove",
        run: () => this.#remove(id, row.comment),
      },
      undo,
      (this.#diff && fetchCommand(ui, this.#diff, row)) ?? {
        key: "open_row",
        label: "Fold or unfold the file",
        hint: isFolded ? "unfold" : "fold",
        run: fold,
      },
      { key: "z", label: "Fold", hidden: true, run: fold },
      { key: "Z", label: "Fold or unfold every file", run: () => this.#fold(all, row.path) },
      {
        key: ">",
        label: "Print the whole diff",
        run: () => ui.print(patch.split("\n").map(patchPainter())),
      },
      ofStep,
      ofLane,
      {
        key: "editor",
        label: "Read the diff in the editor",
        run: () => ui.edit(patch, `task-${id}.diff`),
      },
    );
  }

  async #printStep(id: number, steps: string[]): Promise<void> {
    const ui = this.#ui;
    const step = await ui.ask.pick({
      label: "Step",
      choices: steps.map((value) => ({ value, label: value })),
    });
    const { patch } = await readDiff(ui.client, id, undefined, { step });
    if (patch) ui.print(patch.split("\n").map(patchPainter()));
    else ui.say(`Step "${step}" changed nothing`);
  }

  async #printLane(id: number): Promise<void> {
    const ui = this.#ui;
    const lanes = await readLaneDiffs(ui.client, id);
    if (lanes.length === 0) return ui.say("No lane's merge is part of this diff");
    const patch = await ui.ask.pick({
      label: "Lane",
      choices: lanes.map(({ name, patch }) => ({
        value: patch,
        label: name,
        note: sizeText(fileStats(patch)),
      })),
    });
    ui.print(patch.split("\n").map(patchPainter()));
  }

  #fold(unfolded: ReadonlySet<string>, path: string): void {
    this.#unfolded = unfolded;
    this.#arrange(this.#rows.find((row) => row.path === path));
  }

  #arrange(selected = this.#rows[this.#cursor]): void {
    this.#rows = diffRows(this.#files ?? [], this.#comments, this.#unfolded);
    const key = selected && rowKey(selected);
    const found = this.#rows.findIndex((row) => row.path === selected?.path && rowKey(row) === key);
    this.#cursor = found >= 0 ? found : clamp(this.#cursor, this.#rows.length);
  }

  async #comment(id: number, path: string, on: PatchLine, tree?: string): Promise<void> {
    const { line, side } = placeOf(on);
    const body = await this.#ui.ask.text({
      label: `${path}:${line}`,
      // Once the diff has changed, the line may have another number.
      name: `comment on task ${id}`,
      long: true,
      required: true,
    });
    try {
      const comment = { path, line, side, body, tree };
      await this.#ui.client.call("task_comment_create", { id, body: comment });
    } catch (error) {
      if (isRefusal(error, "stale_tree")) this.forget();
      throw error;
    }
  }

  async #edit(id: number, { id: n, path, line, body: initial }: Comment): Promise<void> {
    const question = { label: `${path}:${line}`, name: `comment ${n}`, initial };
    const body = await this.#ui.ask.text({ ...question, long: true, required: true });
    await this.#ui.client.call("task_comment_edit", { id, n, body: { body } });
  }

  async #remove(id: number, { id: n }: Comment): Promise<void> {
    await this.#ui.client.call("task_comment_delete", { id, n });
    this.#removed.push(n);
    const { undo, palette } = this.#ui.settings.keys;
    this.#ui.say(succeeded(`Removed the comment; ${undo || palette} brings it back`));
  }

  async #restore(id: number): Promise<void> {
    const n = this.#removed.at(-1)!;
    const { path, line } = await this.#ui.client.call("task_comment_restore", { id, n });
    this.#removed.pop();
    this.#ui.say(succeeded(`Brought back the comment on ${path}:${line}`));
  }
}
