import assert from "node:assert/strict";
import { join, posix } from "node:path";
import { ROUTES } from "../../src/contract/routes.ts";
import { BLOCK_REASONS } from "../../src/task/reasons.ts";
import { exists } from "../kit/files.ts";
import { ROOT } from "../kit/program.ts";
import { DOCS, pagesIn, read } from "./pages.ts";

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

Deno.test("the command line page explains every command, or says which page does", () => {
  const page = "docs/reference/cli.md";
  const listed = [...rowsOf(page).map(([cell]) => cell), ...read(page).match(/^## .*/gm)]
    .flatMap(codeIn);
  const commands = read("docs/reference/cli-reference.md").match(/(?<=^## vincent ).+/gm);
  assert.deepEqual(commands.filter((name) => !listed.includes(name)), []);
});

/** Each link of a page to a file of the repository. */
function linksOf(page) {
  return [...read(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)].map(([link, file, anchor]) => (
    { link, anchor, target: file ? posix.join(posix.dirname(page), file) : page }
  ));
}

Deno.test("the index lists every page, and the README links each of its groups", () => {
  const index = "docs/README.md";
  const listed = [index, ...linksOf(index).map(({ target }) => target)];
  assert.deepEqual(DOCS.filter((page) => !listed.includes(page)), []);
  const groups = read(index).match(/(?<=^## ).*/gm).map((name) => `${index}#${name.toLowerCase()}`);
  const unlinked = (link) => !read("README.md").includes(`(${link})`);
  assert.deepEqual(["docs/tutorial.md", ...groups].filter(unlinked), []);
});

Deno.test("every link between pages leads somewhere", () => {
  const top = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"];
  const broken = [...top, ...DOCS, ...pagesIn("skills")].flatMap((page) =>
    linksOf(page).filter(({ target, anchor }) =>
      !exists(join(ROOT, target)) || anchor && !anchorsOf(target).includes(anchor)
    ).map(({ link }) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the tutorial and the guides can be read in half an hour", () => {
  const text = ["docs/tutorial.md", ...pagesIn("docs/guides")].map(read).join("\n");
  const words = text.split(/\s+/).filter((word) => /\w/.test(word)).length;
  assert.ok(words <= 7000, `${words} words: move details to docs/reference`);
});
