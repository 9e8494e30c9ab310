/** A chat's id as people see it. Tasks are numbered apart, so a bare number could be either. */
export function chatRef(id: number): string {
  return `c${id}`;
}

/** The id in a text that `chatRef` gave, in either case. */
export function parseChatRef(text: string): number | undefined {
  const [, digits] = /^c([1-9]\d{0,14})$/i.exec(text) ?? [];
  return digits ? Number(digits) : undefined;
}

export function printedId(kind: "task" | "chat", id: number): string {
  return kind === "chat" ? chatRef(id) : String(id);
}
