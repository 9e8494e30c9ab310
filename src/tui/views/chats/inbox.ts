import { chatRef } from "../../../base/chat-id.ts";
import { fetchReports, type Report } from "../../../client/inbox.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import { coordinatorWords } from "../../../display/chat.ts";
import { joined } from "../../../display/format.ts";
import { indented, paint, type Text } from "../../../display/text.ts";
import { offered, succeeded } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import type { Column } from "../../layout/columns.ts";
import { heading, listing, type Rows } from "../../layout/listing.ts";
import { ChatView } from "./chat.ts";

export class InboxView implements View {
  readonly #ui: Ui;
  readonly #reports = new Cursor<Report>(({ id }) => id);

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#reports.show(await fetchReports(this.#ui.client, signal));
  }

  hears({ type }: DurableEvent): boolean {
    return type.startsWith("inbox.") || type === "chat.deleted";
  }

  draw(frame: Frame): Text[] {
    return drawInbox(this.#reports, frame);
  }

  commands(): Command[] {
    const ui = this.#ui;
    const report = this.#reports.selected;
    return offered(
      ...this.#reports.moves(),
      report && {
        key: "open_row",
        label: "Open the subagent",
        hint: "open",
        run: () => ui.open(new ChatView(ui, report.chat_id)),
      },
      report && {
        key: "draft_remove",
        label: "Dismiss the report",
        hint: "dismiss",
        run: () => this.#dismiss(report),
      },
      report && {
        key: ">",
        label: "Print the whole report",
        run: () => ui.print(["", paint.bold(report.title), ...indented(report.result)]),
      },
      { key: "tab", label: "Show the chats", hint: "chats", run: () => ui.close(this) },
    );
  }

  async #dismiss({ id, coordinator }: Report): Promise<void> {
    await this.#ui.ask.confirm("Dismiss this report?", `${coordinator} will never get it.`);
    await this.#ui.client.call("inbox_ack", { body: { ids: [id] } });
    this.#ui.say(succeeded("Dismissed"));
  }
}

const COLUMNS: Column[] = [
  { title: "CHAT", side: "right" },
  { title: "STATUS" },
  { title: "FOR", max: 28, min: 15 },
  { title: "TITLE", min: 18 },
];

function drawInbox(rows: Rows<Report>, frame: Frame): Text[] {
  return listing({
    head: heading("Inbox", [paint.dim("reports that wait for their coordinator")], frame.width),
    columns: COLUMNS,
    rows,
    cells: ({ chat_id, status, coordinator, title }) => [
      chatRef(chat_id),
      status === "failed" ? paint.red(status) : paint.green(status),
      paint.dim(coordinatorWords(coordinator)),
      title,
    ],
    about: ({ branch, dirty, reason, result }) => [
      paint.dim(joined(" · ", branch, dirty && "uncommitted changes")),
      reason && paint.red(reason),
      result.slice(0, 4000).trim(),
    ],
    empty: "Nothing waits. A subagent reports here after each turn; " +
      "an agent starts one with: vincent run",
  }, frame);
}
