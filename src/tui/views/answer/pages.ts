import { wholePermission } from "../../../display/task/permission.ts";
import type { InputRequest } from "../../../task/input.ts";

/** One thing to answer. A permission is one with two options. */
export interface Page {
  heading?: string;
  text: string;
  options: string[];
  /** What the agent says of each option. */
  descriptions?: string[];
  takes: "one" | "many" | "verdict";
  /** The last row, which takes free text. */
  ownWords?: string;
}

export const ALLOW = "Allow";
export const DENY = "Deny";

export function pagesOf(request: InputRequest): Page[] {
  if (request.kind === "permission") {
    return [{
      heading: `May it use ${request.permission.tool}?`,
      text: wholePermission(request),
      options: [ALLOW, DENY],
      takes: "verdict",
      ownWords: request.verdict_only ? undefined : "Deny, and say what to do instead",
    }];
  }
  return request.questions.map(({ text, header, options = [], descriptions, multi_select }) => ({
    heading: header,
    text,
    options,
    descriptions,
    takes: multi_select ? "many" : "one",
    ownWords: "Write your own answer",
  }));
}

export function rowCount({ options, ownWords }: Page): number {
  return options.length + (ownWords ? 1 : 0);
}
