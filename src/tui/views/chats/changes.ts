import { chatRef } from "../../../base/chat-id.ts";
import { type Diff, readChatDiff } from "../../../client/diff.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { type DurableEvent, isOfChat } from "../../../contract/events.ts";
import { parsePatch, type PatchFile, patchPainter, sizeText } from "../../../display/task/patch.ts";
import { chatForecasts, forecastLines } from "../../../display/task/land-preview.ts";
import { noteText } from "../../../display/task/review-notes.ts";
import { paint, type Text } from "../../../display/text.ts";
import { isInTurn } from "../../../task/chat-states.ts";
import { asParagraph } from "../../actions/review.ts";
import { offered, succeeded } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import { type Outline, outlineOf } from "../../core/reviews.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { heading } from "../../layout/listing.ts";
import { toggled } from "../../layout/list.ts";
import { drawDiff } from "../task/diff/draw.ts";
import { type DiffRow, diffRows, rowKey } from "../task/diff/rows.ts";
import { fetchCommand } from "../task/diff/omitted.ts";

/** A chat's diff. Landing from here lands the diff that is on show. */
export class ChatChangesView implements View {
  readonly #ui: Ui;
  readonly #ended: () => void;
  readonly #rows = new Cursor<DiffRow>((row) => `${row.path} ${rowKey(row)}`);
  #chat: Chat;
  #diff!: Diff;
  #outline!: Outline;
  #files: PatchFile[] = [];
  #unfolded: ReadonlySet<string> = new Set();

  /** `ended` hears when the chat has become a task. */
  constructor(ui: Ui, chat: Chat, ended: () => void) {
    this.#ui = ui;
    this.#chat = chat;
    this.#ended = ended;
  }

  async load(signal: AbortSignal): Promise<void> {
    const { client } = this.#ui;
    const { id } = this.#chat;
    this.#chat = (await client.call("chat_get", { id, signal })).chat;
    this.#diff = await readChatDiff(client, id, signal);
    this.#outline = outlineOf(this.#diff);
    this.#files = parsePatch(this.#diff.patch);
    this.#fold(this.#unfolded);
  }

  hears(event: DurableEvent): boolean {
    return isOfChat(event, this.#chat.id);
  }

  draw(frame: Frame): Text[] {
    const { id, title } = this.#chat;
    const { files, notes } = this.#outline;
    const size = files.length > 0 && sizeText(files);
    const head = [...heading(`Diff of chat ${chatRef(id)}`, [title, size], frame.width), ""];
    const room = { ...frame, height: frame.height - head.length };
    return [...head, ...drawDiff(this.#rows.items, this.#rows.index, notes, room)];
  }

  commands(): Command[] {
    const row = this.#rows.selected;
    if (!row) return [];
    const all = new Set(this.#unfolded.size > 0 ? [] : this.#files.map(({ path }) => path));
    return offered(
      ...this.#rows.moves(),
      fetchCommand(this.#ui, this.#diff, row) ?? {
        key: "open_row",
        label: "Fold or unfold the file",
        hint: this.#unfolded.has(row.path) ? "fold" : "unfold",
        run: () => this.#fold(toggled(this.#unfolded, row.path), row.path),
      },
      !isInTurn(this.#chat.state) &&
        { key: "land", label: "Land", hint: "land", run: () => this.#land() },
      { key: "Z", label: "Fold or unfold every file", run: () => this.#fold(all, row.path) },
      {
        key: ">",
        label: "Print the whole diff",
        run: () => this.#ui.print(this.#diff.patch.split("\n").map(patchPainter())),
      },
    );
  }

  /** With `path`, the cursor goes to that file's own row. */
  #fold(unfolded: ReadonlySet<string>, path?: string): void {
    this.#unfolded = unfolded;
    this.#rows.show(diffRows(this.#files, [], unfolded));
    if (path) this.#rows.index = this.#rows.items.findIndex((row) => row.path === path);
  }

  async #land(): Promise<void> {
    const ui = this.#ui;
    const { id, title, base_branch, worktrees = [] } = this.#chat;
    const { files, notes, tree } = this.#outline;
    const base = worktrees.length > 1 ? "each repository's base" : base_branch;
    const how = "The chat ends, and its work becomes a task. That lands as one commit. " +
      "No agent runs, and nothing is pushed.";
    const checks = chatForecasts(await ui.client.call("chat_land_preview", { id }));
    await ui.ask.confirm(
      `Land chat ${chatRef(id)} "${title}" on ${base}?`,
      asParagraph([
        sizeText(files),
        ...notes.map(noteText),
        ...checks.flatMap(forecastLines),
        paint.dim(how),
      ]),
    );
    const { tasks } = await ui.client.call("chat_land", { id, body: { tree } });
    ui.close(this);
    this.#ended();
    await ui.openTask(tasks[0]!.id);
    ui.say(succeeded(`Queued ${tasks.map((task) => `task ${task.id}`).join(" and ")} to land`));
  }
}
