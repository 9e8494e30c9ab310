import { firstLine } from "../../../base/text.ts";
import type { Try } from "../../../contract/tasks/tasks.ts";
import { inStateColour, inTone, joined, roughly } from "../../../display/format.ts";
import { CHECKED_WORDS } from "../../../display/task/checked.ts";
import { colourState } from "../../../display/task/landing.ts";
import { changesWords } from "../../../display/task/review.ts";
import { indented, paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import type { Column } from "../../layout/columns.ts";
import { money } from "../../layout/figures.ts";
import { heading, listing, type Rows } from "../../layout/listing.ts";
import { stateWord } from "../standing.ts";

const COLUMNS: Column[] = [
  { title: "ID", side: "right" },
  { title: "AGENT", min: 8, max: 28 },
  { title: "STATE" },
  { title: "CHECKED" },
  { title: "CHANGES", min: 10 },
  { title: "TIME", side: "right", optional: 2 },
  { title: "COST", side: "right", optional: 1 },
  { title: "RESULT", min: 24, optional: 3 },
];

export function drawTries(rows: Rows<Try>, frame: Frame): Text[] {
  const [first] = rows.items;
  const picked = first?.tries?.picked;
  const remarks = [first?.title, picked && paint.green(`task ${picked} was picked`)];
  return listing({
    head: heading("Tries", remarks, frame.width),
    columns: COLUMNS,
    rows,
    cells: (each) => [
      each.id,
      joined(" ", each.agent, each.model),
      inStateColour(colourState(each), stateWord(each)),
      inTone(CHECKED_WORDS[each.checked].tone, each.checked),
      changesWords(each),
      each.work_ms > 0 && roughly(each.work_ms),
      money(each),
      paint.dim(each.result_line),
    ],
    about: lastWords,
    empty: "Its tries have been deleted.",
  }, frame);
}

export function finalMessages(tries: readonly Try[]): Text[] {
  return tries.flatMap(({ id, agent, final_message }) => [
    "",
    [paint.bold(`task ${id}`), "  ", paint.dim(agent)],
    ...final_message ? indented(final_message.trim()) : [paint.dim("  No message")],
  ]);
}

function lastWords({ block_detail, final_message }: Try): Text[] {
  return [block_detail && paint.red(firstLine(block_detail)), final_message?.trim()];
}
