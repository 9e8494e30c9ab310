import { printedId } from "../base/chat-id.ts";
import type { SearchHit } from "../contract/search.ts";
import { paint, type Text } from "./text.ts";

export const SEARCH_COVERS = "titles, descriptions, results, comments, messages and chats";

/** `task 7` or `chat c7`. */
export function hitName({ kind, id }: SearchHit): string {
  return `${kind} ${printedId(kind, id)}`;
}

/** Whether the snippet would only repeat the title. */
export function isInHeading({ place }: SearchHit): boolean {
  return place === "id" || place === "title";
}

export function placeWords({ kind, place }: SearchHit): string {
  if (place === "prompt") return "message";
  return kind === "chat" && place === "result" ? "answer" : place;
}

export function snippetText({ snippet }: SearchHit): Text {
  return snippet.map(({ text, match }) => match ? paint.bold(paint.yellow(text)) : text);
}
