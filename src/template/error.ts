/** A template that does not parse or render. The message says where, why and how to fix it. */
export class TemplateError extends Error {
  override name = "TemplateError";
}

/** Where one `{{…}}` action stands in its template. */
export interface Span {
  source: string;
  start: number;
  end: number;
}

const EXCERPT_LENGTH = 60;

/** `message`, led by the action that it concerns and, past the first line, that action's line. */
export function located({ source, start, end }: Span, message: string): string {
  const action = source.slice(start, Math.min(end, start + EXCERPT_LENGTH)).replace(/\s+/g, " ");
  const ellipsis = end - start > EXCERPT_LENGTH ? "…" : "";
  const line = source.slice(0, start).split("\n").length;
  const where = line > 1 ? ` on line ${line} of the template` : "";
  return `${action.trimEnd().toWellFormed()}${ellipsis}${where}: ${message}`;
}

/** Runs `work`, and pins any fault in it on the action that `current` names at that moment. */
export function locating<T>(current: () => Span | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const span = current();
    if (!(error instanceof TemplateError) || !span) throw error;
    throw new TemplateError(located(span, error.message));
  }
}
