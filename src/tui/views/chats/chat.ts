import { chatRef } from "../../../base/chat-id.ts";
import type { Chat, Turn } from "../../../contract/chats/chats.ts";
import { type DurableEvent, isOfChat } from "../../../contract/events.ts";
import type { Message } from "../../../contract/messages.ts";
import { chatFacts, turnLines } from "../../../display/chat.ts";
import { labelled } from "../../../display/table.ts";
import { undeliveredLines } from "../../../display/task/messages.ts";
import { paint, type Text } from "../../../display/text.ts";
import { hasEnded } from "../../../task/chat-states.ts";
import { askAttachment } from "../../actions/attachment.ts";
import { offered } from "../../core/commands.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { clip, wrap } from "../../layout/fit.ts";
import { chatCommands } from "./commands.ts";
import { drawChat } from "./draw.ts";
import { TurnFeed } from "./feed.ts";

/** Output is no event, so it is looked for during a turn. */
const BUSY_MS = 250;

/** One conversation. */
export class ChatView implements View {
  readonly #ui: Ui;
  readonly id: number;
  readonly subject: string;
  readonly #feed: TurnFeed;
  #chat?: Chat;
  #turns: Turn[] = [];
  #messages?: Message[];
  #subagents: Chat[] = [];
  #isDeleted = false;

  constructor(ui: Ui, id: number) {
    this.#ui = ui;
    this.id = id;
    this.subject = `chat ${id}`;
    this.#feed = new TurnFeed(ui);
  }

  get everyMs(): number | undefined {
    return this.#chat?.state === "running" ? BUSY_MS : undefined;
  }

  async load(signal: AbortSignal): Promise<void> {
    const ui = this.#ui;
    if (this.#isDeleted) return ui.close(this);
    const { chat, turns, messages } = await ui.client.call("chat_get", { id: this.id, signal });
    if (!this.#chat) ui.print(["", [paint.bold(`chat ${chatRef(chat.id)}`), "  ", chat.title]]);
    this.#chat = chat;
    this.#turns = turns;
    this.#messages = messages;
    await this.#feed.show(turns);
    const query = { project_id: chat.project_id };
    const { chats } = await ui.client.call("chat_list", { query, signal });
    this.#subagents = chats.filter(({ coordinator }) => coordinator === `chat:${chat.id}`);
  }

  hears(event: DurableEvent): boolean {
    if (event.type === "chat.deleted" && isOfChat(event, this.id)) this.#isDeleted = true;
    return event.type.startsWith("chat.");
  }

  draw(frame: Frame): Text[] {
    const waiting = undeliveredLines(this.#messages).flatMap((line) => wrap(line, frame.width));
    return [...drawChat(this.#chat!, this.#turns, frame), ...clip(waiting, 3)];
  }

  commands(): Command[] {
    const chat = this.#chat!;
    // A message typed without `enter` first, such as "Are you sure?", must not end the chat.
    const isRisky = ({ key }: Command) =>
      !hasEnded(chat.state) && (key === "archive" || key === "chat" || key === "land");
    const actions = chatCommands(this.#ui, chat, () => this.#ui.close(this))
      .map((command) => isRisky(command) ? { ...command, key: undefined } : command);
    return offered(
      !hasEnded(chat.state) && !chat.pending_input &&
        { key: "open_row", label: "Write a message", hint: "write", run: () => this.write() },
      ...actions,
      chat.state === "running" && !chat.coordinator &&
        { label: "Interrupt the agent with a message", run: () => this.write(true) },
      !hasEnded(chat.state) && !chat.coordinator && {
        label: "Send a file or an image",
        run: async () => await this.write(false, await askAttachment(this.#ui)),
      },
      this.#subagents.length > 0 &&
        { key: "lane", label: "Open a subagent", hint: "subagents", run: () => this.#openOne() },
      { key: ">", label: "Print the whole conversation", run: () => this.#printAll(chat) },
    );
  }

  /** A subagent's messages wait their turn, and its answers go to its coordinator too. */
  async write(now = false, files?: string[]): Promise<void> {
    const { ask, client } = this.#ui;
    const message = await ask.text({ label: "Message", long: true, required: true });
    const { id } = this;
    if (this.#chat?.coordinator) await client.call("subagent_send", { id, body: { message } });
    else await client.call("chat_say", { id, body: { text: message, now, files } });
  }

  #printAll(chat: Chat): void {
    const turns = this.#turns.flatMap((turn) => ["", ...turnLines(turn)]);
    this.#ui.print(["", ...labelled(chatFacts(chat, this.#turns), 9), ...turns]);
  }

  async #openOne(): Promise<void> {
    const ui = this.#ui;
    const choices = this.#subagents.map(({ id, title, state }) => (
      { value: id, label: title, note: state }
    ));
    await ui.open(new ChatView(ui, await ui.ask.pick({ label: "Subagent", choices })));
  }
}

/** Opens a chat that has no turn yet, ready for its first message. */
export async function beginChat(ui: Ui, id: number): Promise<void> {
  const view = new ChatView(ui, id);
  await ui.open(view);
  await view.write();
}
