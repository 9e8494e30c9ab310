import { plural } from "../../../base/text.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import type { Info } from "../../../contract/daemon.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { landingWord } from "../../../display/task/landing.ts";
import type { Text } from "../../../display/text.ts";
import { applies } from "../../actions/action.ts";
import { archiveLanded } from "../../actions/archive.ts";
import { act, bulkCommands, taskCommands } from "../../actions/commands.ts";
import { moves, offered } from "../../core/commands.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Settings, Ui, View } from "../../core/view.ts";
import { toggled } from "../../layout/list.ts";
import { ChatView } from "../chats/chat.ts";
import { chatCommands } from "../chats/commands.ts";
import { SearchView } from "../search/view.ts";
import { Board } from "./board.ts";
import { drawBoard } from "./draw.ts";
import {
  askingChats,
  NEEDS_YOU,
  type Row,
  type RowKey,
  type TaskLine,
  waitingTasks,
} from "./rows.ts";
import { TaskSet } from "./tasks.ts";

const GROUPINGS: Settings["groupBy"][] = [["project", "workflow"], ["project"], ["workflow"], []];

export class BoardView implements View {
  readonly #ui: Ui;
  readonly #board: Board;
  /** Kept up while the archived ones are shown, as these are the ones that may need a person. */
  readonly #active: TaskSet;
  #tasks: TaskSet;
  #info!: Info;
  /** Chosen with `g`, over the setting. */
  #grouping?: Settings["groupBy"];
  /** What needed a decision when the user last acted, or left. The next load moves the cursor along it. */
  #agenda: RowKey[] = [];

  constructor(ui: Ui) {
    this.#ui = ui;
    this.#tasks = this.#active = new TaskSet(ui.client, false);
    const folded = new Set(ui.memory.read().folded);
    this.#board = new Board({
      archived: false,
      filter: "",
      groupBy: [],
      folded,
      unfolded: new Set(),
    });
  }

  get everyMs(): number | undefined {
    if (this.#tasks.isPartial) return 100;
    return this.#tasks.running.length > 0 ? 3000 : undefined;
  }

  async load(signal: AbortSignal): Promise<void> {
    const tasks = this.#tasks;
    const { client } = this.#ui;
    const agenda = this.#agenda.splice(0);
    const [info, chats] = await Promise.all([
      client.call("info", { signal }),
      tasks.archived ? [] : askingChats(client, signal),
      tasks.update(signal),
    ]);
    this.#info = info;
    const groupBy = this.#grouping ?? this.#ui.settings.groupBy;
    this.#board.how = { ...this.#board.how, groupBy, archived: tasks.archived };
    this.#board.show(tasks.byId, chats);
    if (agenda.length > 0) this.#board.advance(agenda);
  }

  /** What needs a person, in the board's order and whatever it is showing: now, and when last read. */
  async waiting(): Promise<{ chats: Chat[]; tasks: TaskRow[]; before: TaskRow[] }> {
    const before = waitingTasks(this.#active.byId.values());
    const [chats] = await Promise.all([askingChats(this.#ui.client), this.#active.update()]);
    return { chats, tasks: waitingTasks(this.#active.byId.values()), before };
  }

  covered(): void {
    this.#agenda = this.#board.agenda();
  }

  hears(event: DurableEvent): boolean {
    for (const tasks of new Set([this.#active, this.#tasks])) tasks.hear(event);
    return true;
  }

  draw(frame: Frame, cursor = this.#board.rows.indexOf(this.#board.selected!)): Text[] {
    const { how, rows, marks } = this.#board;
    const { isPartial } = this.#tasks;
    return drawBoard({ ...how, info: this.#info, rows, marks, cursor, isPartial }, frame);
  }

  farewell(frame: Frame): Text[] {
    return this.draw({ ...frame, height: frame.height - 2 }, -1);
  }

  commands(): Command[] {
    const board = this.#board;
    const { selected, marks, how } = board;
    const line = selected?.kind === "task" ? selected : undefined;
    return offered(
      ...moves(board.stop, board.stops.length, (stop) => board.stop = stop),
      // Before the actions, so that this key never skips a step that the user has not looked at.
      {
        key: "scope",
        label: how.archived ? "Show active tasks" : "Show archived tasks",
        hint: how.archived ? "active" : undefined,
        run: () => this.#switchScope(),
      },
      line && {
        key: "open_row",
        label: "Open the task",
        hint: "open",
        run: () => this.#ui.openTask(line.task.id),
      },
      ...selected?.kind === "chat" && marks.size === 0 ? this.#onChat(selected.chat) : [],
      ...this.#actions(line),
      ...line ? this.#onTask(line) : [],
      selected?.kind === "group" &&
        { key: "open_row", label: "Unfold", hint: "unfold", run: () => this.#fold(selected) },
      selected && ![NEEDS_YOU, ""].includes(selected.group) &&
        { key: "z", label: "Fold or unfold the group", run: () => this.#fold(selected) },
      marks.size > 0 &&
        { key: "esc", label: "Unmark all", hint: "unmark", run: () => marks.clear() },
      how.filter && {
        key: "tab",
        label: "Open a search for the filter's words",
        hint: "search",
        run: () => this.#ui.open(new SearchView(this.#ui, how.filter)),
      },
      how.filter &&
        { key: "esc", label: "Clear the filter", hint: "all", run: () => this.#find("") },
      {
        key: "filter",
        label: "Filter the tasks",
        hint: selected && "filter",
        run: () => this.#filter(),
      },
      !how.archived && { label: "Archive all that have landed", run: () => this.#archiveLanded() },
      { key: "g", label: "Group differently", run: () => this.#regroup() },
      { key: "V", label: "Mark all, or none", run: () => this.#markAll() },
      { key: "refresh", label: "Refresh", run: () => this.#refresh() },
    );
  }

  #actions(line: TaskLine | undefined): Command[] {
    const { marks, marked } = this.#board;
    const tasks = marks.size > 0 ? marked : line ? [line.task] : [];
    const commands = marks.size > 0
      ? bulkCommands(this.#ui, marked, (id) => marks.delete(id))
      : tasks.flatMap((task) => taskCommands(this.#ui, task));
    return commands.map((command) => this.#advancing(command, tasks));
  }

  /** If it settles the row, the cursor goes on to the next that needs a decision. */
  #advancing(command: Command, tasks: TaskRow[] = []): Command {
    const run = async () => {
      const agenda = this.#board.agenda(this.#board.marks);
      try {
        await command.run();
        this.#agenda = agenda;
      } finally {
        // The next key must find the tasks as this left them, though its event may be on its way.
        this.#tasks.forget(tasks.map(({ id }) => id));
      }
    };
    return { ...command, run };
  }

  /** A long list must have arrived whole, or "all" would be only its newest tasks. */
  async #markAll(): Promise<void> {
    if (this.#tasks.isPartial) await this.#tasks.complete().then(() => this.#ui.reload());
    const { marks, rows } = this.#board;
    this.#board.toggleAllMarks();
    const folded = rows.some((row) => row.kind === "group" && row.folded);
    if (marks.size === 0) return;
    this.#ui.say([
      `Marked ${plural(marks.size, "task")}`,
      folded && ", and none in a folded group",
    ]);
  }

  async #archiveLanded(): Promise<void> {
    await this.#active.complete();
    await this.#active.update();
    const landed = [...this.#active.byId.values()].filter((task) =>
      !task.parent_task_id && landingWord(task) === "landed" && applies(archiveLanded, task)
    );
    if (landed.length === 0) return this.#ui.say("No task that has landed is left to archive");
    await act(this.#ui, archiveLanded, landed).finally(() => this.#active.forget());
  }

  #onChat(chat: Chat): Command[] {
    const ui = this.#ui;
    const open = () => ui.open(new ChatView(ui, chat.id));
    return [
      { key: "open_row", label: "Open the chat", hint: "open", run: open },
      ...chatCommands(ui, chat).map((command) => this.#advancing(command)),
    ];
  }

  #onTask({ task, lanes, depth }: TaskLine): Command[] {
    const board = this.#board;
    const owner = lanes > 0 ? task.id : depth > 0 && task.parent_task_id;
    return offered(
      owner && {
        key: "lane",
        label: "Show or hide the lanes",
        hint: "lanes",
        run: () => board.rearrange({ unfolded: toggled(board.how.unfolded, owner) }, owner),
      },
      {
        key: "space",
        label: "Mark, for an action on several",
        run: () => board.toggleMark(task.id),
      },
    );
  }

  #refresh(): Promise<void> {
    this.#tasks.forget();
    return this.#ui.reload();
  }

  #switchScope(): Promise<void> {
    this.#tasks = this.#tasks.archived ? this.#active : new TaskSet(this.#ui.client, true);
    this.#board.stop = 0;
    return this.#ui.reload();
  }

  #fold({ group }: Row): void {
    const folded = toggled(this.#board.how.folded, group);
    this.#board.rearrange({ folded }, group);
    this.#ui.memory.keep({ folded: [...folded] });
  }

  #regroup(): void {
    const at = GROUPINGS.findIndex((each) => String(each) === String(this.#board.how.groupBy));
    const groupBy = this.#grouping = GROUPINGS[(at + 1) % GROUPINGS.length]!;
    this.#board.rearrange({ groupBy });
    this.#ui.say(groupBy.length > 0 ? `Grouped by ${groupBy.join(" and ")}` : "Not grouped");
  }

  async #filter(): Promise<void> {
    const { filter: initial } = this.#board.how;
    const placeholder = "title, #id, state, agent, project, workflow";
    await this.#ui.ask.text({ label: "Filter", initial, placeholder, typed: (t) => this.#find(t) })
      .catch(() => this.#find(initial));
  }

  #find(text: string): void {
    this.#board.rearrange({ filter: text.trim() });
  }
}
