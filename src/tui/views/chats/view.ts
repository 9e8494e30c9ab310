import { fetchReports } from "../../../client/inbox.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { Project } from "../../../contract/projects.ts";
import type { Text } from "../../../display/text.ts";
import { askProject } from "../../actions/project.ts";
import { askSelection } from "../../actions/selection.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { beginChat, ChatView } from "./chat.ts";
import { chatCommands } from "./commands.ts";
import { drawChats } from "./draw.ts";
import { InboxView } from "./inbox.ts";
import { arrange, type ChatRow } from "./rows.ts";

export class ChatsView implements View {
  readonly #ui: Ui;
  readonly #rows = new Cursor<ChatRow>(({ chat }) => chat.id);
  #projects: Project[] = [];
  #archived = false;
  /** Counting them reads every inbox, so it is done again only once one has changed. */
  #reports = { count: 0, isStale: true };

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load(signal: AbortSignal): Promise<void> {
    const { client } = this.#ui;
    const query = { archived: `${this.#archived}` } as const;
    this.#projects = await client.call("project_list", { signal });
    this.#rows.show(arrange((await client.call("chat_list", { query, signal })).chats));
    if (!this.#reports.isStale) return;
    this.#reports.isStale = false;
    this.#reports.count = (await fetchReports(client, signal)).length;
  }

  hears({ type }: DurableEvent): boolean {
    if (type.startsWith("inbox.") || type.endsWith(".deleted")) this.#reports.isStale = true;
    return /^(chat|inbox|project)\./.test(type);
  }

  draw(frame: Frame): Text[] {
    const state = { rows: this.#rows, projects: this.#projects, archived: this.#archived };
    return drawChats({ ...state, reports: this.#reports.count }, frame);
  }

  commands(): Command[] {
    const ui = this.#ui;
    const chat = this.#rows.selected?.chat;
    const actions = chat ? chatCommands(ui, chat) : [];
    const isUrgent = chat?.pending_input || this.#archived;
    return offered(
      ...this.#rows.moves(),
      chat && {
        key: "open_row",
        label: "Open the chat",
        hint: "open",
        run: () => ui.open(new ChatView(ui, chat.id)),
      },
      // By default an answer and a new chat share a key, and the earlier command has it.
      ...isUrgent ? actions : [],
      { key: "add", label: "Start a chat", hint: "start", run: () => this.#start() },
      { key: "tab", label: "Show the inbox", hint: "inbox", run: () => ui.open(new InboxView(ui)) },
      ...isUrgent ? [] : actions,
      {
        key: "scope",
        label: this.#archived ? "Show open chats" : "Show archived chats",
        hint: this.#archived ? "open chats" : "archived",
        run: () => this.#switchScope(),
      },
    );
  }

  #switchScope(): Promise<void> {
    this.#archived = !this.#archived;
    this.#rows.show([]);
    return this.#ui.reload();
  }

  async #start(): Promise<void> {
    const ui = this.#ui;
    const project_id = await askProject(ui);
    const placeholder = "what it is about; this names its branch";
    const title = await ui.ask.text({
      label: "Title",
      field: "title",
      placeholder,
      required: true,
    });
    const body = { project_id, title, ...await askSelection(ui) };
    const { id } = await ui.client.call("chat_create", { body });
    this.#archived = false;
    await ui.reload();
    this.#rows.moveTo(id);
    await beginChat(ui, id);
  }
}
