/** Finds the workflows, whole or in part, that the README, the docs and the skills show. */

import { parse, stringify } from "yaml";
import { exists } from "../kit/files.ts";
import { DOCS } from "../docs/pages.ts";
import { ROOT } from "../kit/program.ts";

const FENCED = /^( *)```ya?ml\n(.*?)^\1```/gms;
const HERE_DOCUMENT = /^( *).*workflows\/\S+ <<'?EOF'?\n([^]*?)^\1EOF/gm;
const OWN_KEYS = ["name", "steps", "fields", "platforms"];

const namesIn = (directory) => [...Deno.readDirSync(`${ROOT}/${directory}`)].map((e) => e.name);

const PAGES = [
  "README.md",
  ...DOCS,
  ...namesIn("skills").map((name) => `skills/${name}/SKILL.md`),
].filter((page) => exists(`${ROOT}/${page}`));

/** Each YAML block of a page, as `{line, text}`. */
export function yamlBlocks(page) {
  const markdown = Deno.readTextFileSync(`${ROOT}/${page}`);
  return [...markdown.matchAll(FENCED), ...markdown.matchAll(HERE_DOCUMENT)].map((match) => ({
    line: markdown.slice(0, match.index).split("\n").length,
    text: match[2].replace(new RegExp(`^${match[1]}`, "gm"), ""),
  }));
}

/** Every workflow shown, as `{page, line, source}`, with fragments made whole. */
export function shownWorkflows() {
  return PAGES.flatMap((page) =>
    yamlBlocks(page).flatMap(({ line, text }) => {
      const source = asWorkflow(text, page);
      return source ? [{ page, line, source }] : [];
    })
  );
}

function asWorkflow(text, page) {
  const block = parse(text);
  if (Array.isArray(block)) return whole({ steps: [...stepsReadBy(block, text), ...block] });
  if ("jobs" in block) return undefined;
  if ("type" in block) return asWorkflow(stringify([block]), page);
  if (block.name && block.steps) return text;
  // The settings file has a `defaults` too.
  const defaults = "defaults" in block && page !== "docs/reference/configuration.md";
  return defaults || OWN_KEYS.some((key) => key in block) ? whole(block) : undefined;
}

const filler = (id) => ({ id, type: "command", run: "true" });
const whole = (part) => stringify({ name: "fragment", steps: [filler("only")], ...part });

/** A step shown alone may read others that are not shown. A longer fragment must hold its own. */
function stepsReadBy(steps, text) {
  if (steps.length > 1) return [];
  const read = new Set([...text.matchAll(/\.Steps(?:\.| ")([\w-]+)/g)].map(([, id]) => id));
  return [...read].filter((id) => !text.includes(`id: ${id}`)).map(filler);
}
