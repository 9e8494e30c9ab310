import { readFiles } from "../../client/attachments.ts";
import type { Ui } from "../core/view.ts";
import { askPath } from "../prompts/path.ts";

/** Asks for a file to go with a message, and gives the `files` of that request. */
export async function askAttachment(ui: Ui): Promise<string[]> {
  return await readFiles([await askPath(ui.ask, "File or image")])(ui.client);
}
