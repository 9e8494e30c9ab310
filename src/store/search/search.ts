import { parseChatRef } from "../../base/chat-id.ts";
import { delay } from "../../base/timer.ts";
import type { SearchHit, SearchResults } from "../../contract/search.ts";
import type { Database } from "../database.ts";
import { MERGE_INDEX } from "../file/erasure.ts";
import { snippetOf } from "./snippet.ts";
import { type Phrase, phrasesOf, splitIntoWords } from "./words.ts";

export interface SearchScope {
  project_id?: number;
  withChats: boolean;
  limit: number;
}

/**
 * The words of the row `search_texts.id`. Those with a § are for narrowing a search, which no text or
 * query can spell. A description has its title's too, so that one query can span both.
 */
const WORDS = `(
  SELECT format('§%d %s ', project_id, iif(task_id, '§task', '')) ||
    split_into_words(iif(place = 'description', title || ' ', '') || coalesce(text, ''))
  FROM search_sources WHERE id = search_texts.id)`;

/** Leaves a row's id of its place in the index, where titles stand apart. */
const ID_BITS = 2 ** 40 - 1;

/** The other texts, and then the titles: each step back makes FTS5 write out what it has gathered. */
const IN_INDEX_ORDER = [0, 1];
const SLICE_ROWS = 1000;

type Owner = Pick<SearchHit, "kind" | "id">;
type Match = Owner & Pick<SearchHit, "place" | "source_id"> & { text?: string };

/** Full-text search of tasks and chats. The triggers of its migration say what is covered. */
export class Search {
  constructor(private readonly db: Database) {
    db.define("split_into_words", splitIntoWords);
    // Temporary, so that a connection without our function can still write.
    db.run(`CREATE TEMP TRIGGER search_splits AFTER INSERT ON main.search_texts
      WHEN new.words ISNULL BEGIN UPDATE search_texts SET words = ${WORDS} WHERE id = new.id; END`);
  }

  /** Indexes what a migration, or any other connection, has added, and lets other work in meanwhile. */
  async catchUp(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.#indexSlice()) await delay(0);
  }

  #indexSlice(): boolean {
    const ids = this.db.column<number>(
      `SELECT id FROM search_texts WHERE words ISNULL ORDER BY id LIMIT ${SLICE_ROWS}`,
    );
    if (ids.length === 0) return false;
    this.db.transaction(() => {
      for (const titles of IN_INDEX_ORDER) {
        this.db.run(
          `UPDATE search_texts SET words = ${WORDS}
           WHERE words ISNULL AND id <= ? AND (place = 'title') = ?`,
          ids.at(-1)!,
          titles,
        );
      }
    });
    return true;
  }

  /**
   * Belongs in the transaction that deletes the project, ahead of that. A secure delete of each text
   * would take minutes, where merging the index once takes seconds.
   */
  forgetProject(id: number): void {
    const deleteSecurely = (isOn: 0 | 1) =>
      this.db.run(
        `INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', ${isOn})`,
      );
    deleteSecurely(0);
    for (const titles of IN_INDEX_ORDER) {
      this.db.run(
        `DELETE FROM search_texts WHERE (place = 'title') = ?
           AND id IN (SELECT id FROM search_sources WHERE project_id = ?)`,
        titles,
        id,
      );
    }
    deleteSecurely(1);
    for (const statement of MERGE_INDEX) this.db.run(statement);
  }

  /** One hit for each task or chat: by id, then by title, then by any other text; newest first. */
  find(query: string, scope: SearchScope): SearchResults {
    const phrases = phrasesOf(query);
    const hits = new Map<string, SearchHit>();
    for (const { text, ...match } of this.#matches(query, phrases, scope)) {
      const key = `${match.kind} ${match.id}`;
      const owner = !hits.has(key) && this.#describe(match);
      if (!owner || owner.project_id !== (scope.project_id ?? owner.project_id)) continue;
      if (hits.size === scope.limit) return { hits: [...hits.values()], more: true };
      hits.set(key, { ...match, ...owner, snippet: snippetOf(text ?? owner.title, phrases) });
    }
    return { hits: [...hits.values()], more: false };
  }

  *#matches(query: string, phrases: Phrase[], scope: SearchScope): Generator<Match> {
    for (const owner of ownersNamed(query.trim())) {
      if (scope.withChats || owner.kind === "task") {
        yield { ...owner, place: "id", source_id: null };
      }
    }
    if (phrases.length === 0) return;
    yield* this.db.iterate<Match>(
      `SELECT iif(task_id, 'task', 'chat') AS kind, coalesce(task_id, chat_id) AS id,
         place, source_id, text
       FROM search_index(?) CROSS JOIN search_sources ON search_sources.id = search_index.rowid & ?
       ORDER BY search_index.rowid DESC`,
      expressionOf(phrases, scope),
      ID_BITS,
    );
  }

  #describe({ kind, id }: Owner) {
    return this.db.all<Pick<SearchHit, "title" | "state" | "project_id" | "project_name">>(
      `SELECT title, state, project_id, name AS project_name
       FROM ${kind}s AS owner JOIN projects ON projects.id = project_id
       WHERE owner.id = ? ${kind === "chat" ? "AND making ISNULL" : ""}`,
      id,
    )[0];
  }
}

/** `#7` is a task, `c7` a chat, and `7` either. */
function ownersNamed(query: string): Owner[] {
  const task = /^#?[1-9]\d{0,14}$/.test(query) && Number(query.replace("#", ""));
  const chat = parseChatRef(query) ?? parseChatRef(`c${query}`);
  return [
    ...task ? [{ kind: "task", id: task } as const] : [],
    ...chat ? [{ kind: "chat", id: chat } as const] : [],
  ];
}

/** Within quotes, nothing is FTS5's syntax but a quote, and a word has none. */
function expressionOf(phrases: Phrase[], { project_id, withChats }: SearchScope): string {
  return [
    ...phrases.map(({ words, isOpen }) => `"${words.join(" ")}"${isOpen ? "*" : ""}`),
    ...project_id === undefined ? [] : [`"§${project_id}"`],
    ...withChats ? [] : ['"§task"'],
  ].join(" AND ");
}
