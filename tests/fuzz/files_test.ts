import assert from "node:assert/strict";
import * as fc from "fast-check";
import { VincentError } from "../../src/base/errors.ts";
import { loadConfig } from "../../src/config/load.ts";
import { DEFAULT_RULES, parseWorkflow } from "../../src/workflow/parse.ts";
import { toData } from "../../src/yaml/data.ts";
import { setKey } from "../../src/yaml/edit/set-key.ts";
import { parseYaml } from "../../src/yaml/parse.ts";
import { damaged, fuzz, soup } from "./kit.ts";

const YAML = [
  ..."[]{},:-?#|>'\"\\%@`!&* \t\n\n\r\0\x1a\x85\xa0\u2028\ufeff“é",
  ...[": ", "- ", "? ", "\n  ", "\n- ", "a", "a: ", "\nb: ", "&a ", "*a", "<<: ", "{{", "}}", "~"],
  ...["---\n", "...\n", "%YAML 1.1\n", "%TAG ! a\n", "|+9\n", ">-\n", "1e999", ".nan", "0o7"],
  ...["!!int ", "!!set ", "!!binary ", "!!map ", "!!omap ", "!!timestamp ", "!!pairs ", "!!merge "],
  ...["__proto__: ", "constructor: ", "\\U00110000", "\\ud800"],
];

const example = (name) => Deno.readTextFileSync(new URL(`../../examples/${name}`, import.meta.url));
const WORKFLOWS = ["converge.yaml", "split-work.yaml", "ship.yaml"]
  .map((name) => example(name).replace(/^ *#.*\n/gm, ""));
const CONFIG = `listen: 127.0.0.1:0 # any port
branch_template: "t/{{.ID}}"
defaults: {agent_timeout: 90m}
transcript_max_bytes: 1GB
environment:
  inherit: [PATH]
  set:
    PORT: 8080
agents:
  mine:
    command:
      - mine
    protocol: acp
`;

const bytesOf = (text) => new TextEncoder().encode(text);

fuzz("any text is a document, or has faults on its own lines", 4000, [soup(YAML, 10)], (text) => {
  const { ok, root, faults } = parseYaml(bytesOf(text));
  if (ok) return toData(root);
  const lines = text.split(/\r\n?|\n/).length;
  assert.ok(faults.length > 0);
  for (const { line } of faults) assert.ok(line >= 1 && line <= lines + 1, `line ${line}`);
});

fuzz("any bytes under any byte order mark are read or refused", 1000, [
  fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf]),
  fc.uint8Array(),
], (mark, bytes) => {
  const { ok, faults } = parseYaml(new Uint8Array([...mark, ...bytes]));
  assert.ok(ok || faults[0].line >= 1);
});

fuzz("a damaged workflow is valid or has errors", 400, [damaged(WORKFLOWS, YAML)], (text) => {
  const { workflow, errors } = parseWorkflow(bytesOf(text), DEFAULT_RULES);
  assert.equal(workflow === undefined, errors.length > 0);
});

fuzz("damaged settings are refused by name, or can be edited", 800, [
  damaged([CONFIG], YAML),
], (text) => {
  try {
    loadConfig("config.yaml", bytesOf(text));
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    return assert.match(error.message, /^config\.yaml:\d+: /);
  }
  const edited = setKey(text, ["defaults", "idle_timeout"], "5s");
  if (edited) {
    assert.equal(loadConfig("config.yaml", bytesOf(edited)).config.defaults.idle_timeout, 5000);
  }
});
