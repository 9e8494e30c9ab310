import type { DurableEvent } from "../../../contract/events.ts";
import type { SearchHit } from "../../../contract/search.ts";
import { inStateColour } from "../../../display/format.ts";
import { hitName, placeWords, SEARCH_COVERS, snippetText } from "../../../display/search.ts";
import { paint, type Text } from "../../../display/text.ts";
import { offered } from "../../core/commands.ts";
import { Cursor } from "../../core/cursor.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import type { Column } from "../../layout/columns.ts";
import { heading, listing } from "../../layout/listing.ts";
import { ChatView } from "../chats/chat.ts";

const LIMIT = 100;

const COLUMNS: Column[] = [
  { title: "ID" },
  { title: "STATE" },
  { title: "PROJECT", max: 16, optional: 2 },
  { title: "IN", optional: 1 },
  { title: "TITLE", min: 24 },
];

/** Full-text search of tasks and chats. */
export class SearchView implements View {
  readonly #ui: Ui;
  readonly #hits = new Cursor<SearchHit>(hitName);
  #words: string;
  /** What the hits on show are for. */
  #shown = { q: "", more: false };

  constructor(ui: Ui, words = "") {
    this.#ui = ui;
    this.#words = words;
  }

  async load(signal: AbortSignal): Promise<void> {
    const q = this.#words.trim();
    const { hits, more } = q
      ? await this.#ui.client.call("search", { query: { q, limit: LIMIT }, signal })
      : { hits: [], more: false };
    this.#hits.show(hits);
    if (q !== this.#shown.q) this.#hits.index = 0;
    this.#shown = { q, more };
  }

  hears({ type }: DurableEvent): boolean {
    return /^chat\.|\.(created|deleted|state_changed)$/.test(type);
  }

  draw(frame: Frame): Text[] {
    const { q, more } = this.#shown;
    const cut = more && paint.dim(`the first ${LIMIT}`);
    return listing({
      head: heading("Search", [paint.cyan(q), cut], frame.width),
      columns: COLUMNS,
      rows: this.#hits,
      cells: (hit) => [
        hitName(hit),
        inStateColour(hit.state),
        paint.dim(hit.project_name),
        paint.dim(placeWords(hit)),
        hit.title,
      ],
      about: (hit) => [[paint.dim(placeWords(hit), ": "), snippetText(hit)]],
      empty: q ? "Nothing matches." : `It covers ${SEARCH_COVERS}, archived ones too.`,
    }, frame);
  }

  commands(): Command[] {
    const ui = this.#ui;
    const hit = this.#hits.selected;
    return offered(
      ...this.#hits.moves(),
      hit && {
        key: "open_row",
        label: `Open the ${hit.kind}`,
        hint: "open",
        run: () => hit.kind === "task" ? ui.openTask(hit.id) : ui.open(new ChatView(ui, hit.id)),
      },
      { key: "filter", label: "Search tasks and chats", hint: "search", run: () => this.#ask() },
    );
  }

  async #ask(): Promise<void> {
    const ui = this.#ui;
    const find = (words: string) => {
      this.#words = words;
      return ui.reload();
    };
    const initial = this.#words;
    await find(await ui.ask.text({ label: "Words", initial, typed: find }).catch(() => initial));
  }
}
