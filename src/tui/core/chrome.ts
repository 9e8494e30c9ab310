import type { Text } from "../../display/text.ts";
import { clip, widthOf, wrap } from "../layout/fit.ts";
import { hintLine, type Prompt } from "../prompts/prompt.ts";
import type { Bound } from "./commands.ts";
import type { Frame } from "./frame.ts";
import type { View } from "./view.ts";

export interface Scene {
  /** Absent until it has loaded. */
  view?: View;
  prompt?: Prompt;
  commands: Bound[];
  notices: Text[];
}

const NOTICE_LINES = 6;

/** The whole live region: the view, then notices, then a prompt or the footer. */
export function compose({ view, prompt, commands, notices }: Scene, frame: Frame): Text[] {
  const { width, height } = frame;
  const said = clip(notices.flatMap((notice) => wrap(notice, width)), NOTICE_LINES);
  const bottom = prompt?.draw({ ...frame, height: height - said.length - 2 }) ??
    [footer(commands, width)];
  const room = height - said.length - bottom.length - 2;
  const drawn = room > 2 ? view?.draw({ ...frame, height: room }) ?? [] : [];
  const body = drawn.length > room ? drawn.filter((line) => line !== "").slice(0, room) : drawn;
  return ["", ...body, ...body.length > 0 ? [""] : [], ...said, ...bottom];
}

/** These lead to everything else, so they stay however short the line. */
const PINNED: Bound["key"][] = ["esc", "next_attention", "palette", "help"];

function footer(commands: Bound[], width: number): Text {
  const hinted = commands.filter(({ pressed, hint }) => pressed && hint);
  const pinned = hinted.filter(({ key }) => PINNED.includes(key));
  const others = hinted.filter(({ key }) => !PINNED.includes(key));
  const line = () => hintLine([...others, ...pinned].map((each) => [each.pressed!, each.hint!]));
  while (others.length > 0 && widthOf(line()) > width) others.pop();
  return line();
}
