import assert from "node:assert/strict";
import { SCREENS } from "../../src/tui/views/registry.ts";
import { filesUnder } from "../build/sources.ts";
import { ROOT } from "../kit/program.ts";

const FOLDERS = [
  "board",
  "projects",
  "workflows",
  "triggers",
  "chats",
  "daemon",
  "search",
  "stats",
];
/** The files whose commands are a screen's own. */
const OWN = /(view|daemon\/commands|chats\/commands)\.ts$/;
/** Ways of moving about a view, and a task's actions, which are offered only where they apply. */
const LOCAL =
  /^(Filter|Clear|Unmark|Mark|Fold|Unfold|Refresh|Open|Show or hide|Answer|Print the end|Project|None|Title|Words|Period|Between|From|To$|All projects)/;

for (const [index, { name, operations }] of SCREENS.entries()) {
  Deno.test(`: lists the operations of ${name} from everywhere, and no others`, () => {
    const source = filesUnder(`src/tui/views/${FOLDERS[index]}`).filter((file) => OWN.test(file))
      .map((file) => Deno.readTextFileSync(`${ROOT}/${file}`)).join("\n");
    const labels = [...source.matchAll(/label: "([^"]+)"/g)].map(([, label]) => label);
    const isListed = (label) => operations.some((each) => label.startsWith(each.label));
    assert.deepEqual(labels.filter((label) => !LOCAL.test(label) && !isListed(label)), []);
    const isThere = ({ label }) =>
      source.includes(label) || /^Show the (settings|log)$/.test(label);
    assert.deepEqual(operations.filter((operation) => !isThere(operation)), []);
  });
}
