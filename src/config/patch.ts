import { invalid } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { type Data, fromData } from "../yaml/data.ts";
import { setKey } from "../yaml/edit/set-key.ts";
import { decodeText, encodeText } from "../yaml/encoding.ts";
import { parseYaml } from "../yaml/parse.ts";
import { checkTemplate, invalidFile } from "./load.ts";
import { faultsOfPart } from "./read.ts";
import { settingsIn } from "./settings.ts";

interface Change {
  path: string[];
  value: Data;
}

/** The keys that an API patch sets. Throws if any is unknown or wrong in itself. */
export function changesIn(patch: unknown): Change[] {
  if (!isRecord(patch)) throw invalid("a configuration patch must be a JSON object");
  const faults = faultsOfPart(fromData(patch as Data));
  const template = patch.branch_template;
  const templateFault = typeof template === "string" && checkTemplate(template);
  if (templateFault) faults.push(templateFault);
  if (faults.length > 0) throw invalid(faults.map(({ message }) => message).join("\n"));
  return [...settingsIn(patch)].map(({ path, value }) => ({ path, value: value as Data }));
}

/** The bytes of `file` with the changes made, and all else as it was. */
export function applyChanges(file: string, source: Uint8Array, changes: Change[]): Uint8Array {
  const decoded = decodeText(source);
  if (!decoded.ok) throw invalidFile(file, [decoded.fault]);
  const parsed = parseYaml(decoded.text);
  if (!parsed.ok) throw invalidFile(file, parsed.faults);

  let { text } = decoded;
  for (const { path, value } of changes) {
    const edited = setKey(text, path, value);
    if (edited === undefined) {
      throw invalid(`cannot set ${path.join(".")} without disturbing the rest of ${file}`, {
        hint: "Edit the file by hand; an anchor or alias around this key is the usual cause",
      });
    }
    text = edited;
  }
  return encodeText(text, decoded.encoding);
}
