// Finds, in the source, every text of the daemon's that tells a person what to type.
import { readdirSync } from "node:fs";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
const REFERENCE = Deno.readTextFileSync(join(ROOT, "docs/reference/cli-reference.md"));
const VERBS = new Set(REFERENCE.match(/(?<=^#+ `?vincent )[a-z]+/gm));
const FLAGS = new Set(REFERENCE.match(/--[a-z][a-z-]+/g));

/** The clients themselves, the API's own description, and what is said only to agents or shells. */
const UNSHOWN =
  /^(cli|web|tui|contract|service|display\/controls|runs\/git-guard|(workspaces|process)\/cluster\/(scripts|send)|config\/manifests)\b/;

/** Another program's command, whose flags are its own. */
const FOREIGN = /\b(git|gh|brew|npm|kubectl|docker|podman|systemctl) [^`\n:]*/g;

/** The commands and flags of vincent in a text, each with what follows it on its line. */
export function typedIn(text) {
  const found = text.replace(FOREIGN, "").matchAll(
    /\bvincent (?!daemon is )([a-z]+).*|(?<![\w=-])(--[a-z-]+\b(?!=)).*/g,
  );
  return [...found].filter(([, verb, flag]) => VERBS.has(verb) || FLAGS.has(flag)).map(([all]) =>
    all
  );
}

/** Each text as `{ file, text }`, with 7 for whatever is filled in. */
export function adviceInSource() {
  const files = readdirSync(join(ROOT, "src"), { recursive: true })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts") && !UNSHOWN.test(file));
  return files.flatMap((file) => {
    const source = Deno.readTextFileSync(join(ROOT, "src", file));
    if (!/vincent [a-z]|[ `]--[a-z]|"--[a-z-]+ /.test(source)) return [];
    return textsIn(file, source).filter((text) => isProse(text) && typedIn(text).length > 0)
      .map((text) => ({ file, text: text.replaceAll(/\bID\b/g, "7") }));
  });
}

/** Not the arguments of some program, as `symbolic-ref --quiet` is. */
function isProse(text) {
  return text.includes("vincent ") || text.split(" ").length > 2;
}

function textsIn(file, source) {
  const texts = [];
  const take = (node) => isSum(node.parent) || texts.push(textOf(node));
  const create = () => ({ Literal: take, TemplateLiteral: take, BinaryExpression: take });
  Deno.lint.runPlugin({ name: "advice", rules: { texts: { create } } }, file, source);
  return texts;
}

function isSum(node) {
  return node.type === "BinaryExpression" && node.operator === "+";
}

function textOf(node) {
  if (isSum(node)) return textOf(node.left) + textOf(node.right);
  if (node.type === "TemplateLiteral") return node.quasis.map(({ cooked }) => cooked).join("7");
  return typeof node.value === "string" ? node.value : "7";
}
