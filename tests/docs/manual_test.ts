import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { ROUTES } from "../../src/contract/routes.ts";
import { BLOCK_REASONS } from "../../src/task/reasons.ts";
import { exists } from "../kit/files.ts";
import { ROOT } from "../kit/program.ts";
import { DOCS } from "./pages.ts";

const read = (page) => Deno.readTextFileSync(join(ROOT, page));

function anchorsOf(page) {
  return [...read(page).matchAll(/^#+ (.*)/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

Deno.test("the troubleshooting page has a row for every block reason", () => {
  const firstCells = read("docs/reference/troubleshooting.md").match(/^\|[^|]*/gm).join("");
  assert.deepEqual(BLOCK_REASONS.filter((reason) => !firstCells.includes(`\`${reason}\``)), []);
});

/** The cells of each table row, and the `code` in a cell. */
const rowsOf = (page) => read(page).match(/^\|.*/gm).map((row) => row.split("|").slice(1));
const codeIn = (cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, code]) => code);

Deno.test("the API page lists exactly the routes that exist", () => {
  const listed = rowsOf("docs/reference/api.md").filter(([paths]) => paths.startsWith(" `/"))
    .flatMap(([cell, methods, purpose]) => {
      const paths = codeIn(cell).flatMap((path) =>
        path.endsWith("{action}") ? codeIn(purpose).map((a) => path.replace("{action}", a)) : path
      );
      return methods.match(/\w+/g).flatMap((method) => paths.map((p) => `${method} /v1${p}`));
    });
  assert.deepEqual(listed.sort(), Object.values(ROUTES).map((route) => route.join(" ")).sort());
});

Deno.test("the API page has a row for every event", () => {
  const types = read("src/contract/events.ts").match(/(?<=^ {2}")\w+\.\w+(?=":)/gm);
  const listed = rowsOf("docs/reference/api.md").flatMap(([cell]) => codeIn(cell));
  assert.deepEqual(types.filter((type) => !listed.includes(type)), []);
});

Deno.test("the command line page has a row or a section for every command", () => {
  // In a row such as "`task pause`, `resume`", the later commands share the first one's group.
  const listed = rowsOf("docs/reference/cli.md").flatMap(([cell]) => {
    const commands = codeIn(cell).map((code) => code.replace(/ [^a-z].*/, ""));
    return commands.flatMap((name) => [name, commands[0].replace(/\S+$/, name)]);
  }).concat(read("docs/reference/cli.md").match(/^## .*/gm).flatMap(codeIn));
  const commands = read("docs/reference/cli-reference.md").match(/(?<=^#+ vincent ).+/gm);
  const isListed = (name) => listed.some((each) => `${each} `.startsWith(`${name} `));
  assert.deepEqual(commands.filter((name) => !isListed(name)), []);
});

Deno.test("the README lists every page, and every link between pages leads somewhere", () => {
  assert.deepEqual(DOCS.filter((page) => !read("README.md").includes(`(${page})`)), []);
  for (const page of ["README.md", "CONTRIBUTING.md", "SECURITY.md", ...DOCS]) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(exists(join(ROOT, target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
  }
});
