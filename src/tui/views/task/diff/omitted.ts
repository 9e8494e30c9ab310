import type { Diff } from "../../../../client/diff.ts";
import { isPrintable, patchPainter } from "../../../../display/task/patch.ts";
import type { Command, Ui } from "../../../core/view.ts";
import type { DiffRow } from "./rows.ts";

/** More would hold up the keys, and push everything else out of the scrollback. */
const MOST_LINES = 10_000;

/** For a file that the diff has left out: prints its changes or, if they are too many, saves them. */
export function fetchCommand(ui: Ui, diff: Diff, row: DiffRow): Command | undefined {
  if (row.kind !== "omitted") return undefined;
  const { file } = row;
  const print = async () => {
    const patch = await ui.client.text(await diff.whole(file.path));
    ui.print(patch.split("\n").map(patchPainter()));
  };
  const save = async () => {
    const path = await Deno.makeTempFile({ prefix: "vincent-", suffix: ".patch" });
    await Deno.writeFile(path, (await diff.whole(file.path)).body!);
    ui.say(`Saved its patch as ${path}`);
  };
  return isPrintable(file) && file.added + file.removed <= MOST_LINES
    ? { key: "open_row", label: "Print this file's changes", hint: "print", run: print }
    : { key: "open_row", label: "Save this file's patch", hint: "save", run: save };
}
