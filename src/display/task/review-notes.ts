import { paint, type Text } from "../text.ts";
import { filesIn, type PatchFile } from "./patch.ts";

/** Something in a task's diff that can make its checks say less than they seem to. */
export interface ReviewNote {
  says: "deletes tests" | "edits existing tests" | "changes vincent's own files";
  paths: string[];
}

const TEST_FOLDERS = [
  /(^|\/)([^/]+[._-])?(tests?|e2e)\//i,
  /(^|\/)(__(tests|snapshots|mocks|fixtures)__|test[_-]?data|testsuite|cypress)\//i,
  // Gradle's source sets, and the test targets of Xcode and .NET.
  /[a-zA-Z\d]Tests?\//,
  // Specifications in prose live in such folders too.
  /(^|\/)specs?\/(?!.*\.(md|rst|adoc)$)/i,
];

const TEST_NAMES = [
  /(^|\/)(test[_-][^/]+|conftest\.py)$/,
  /(^|[/._-])(tests?|unittest|spec|test-d|cy|SUITE)\.\w+$/,
  /[a-zA-Z\d]Tests?\.\w+$|[a-z\d]IT\.(java|kt)$/,
  /\.(snap|feature|bats|t|tftest\.hcl)$/,
];

/** A workflow called `test.yml` or a page called `spec.md` is no test. */
const NOT_CODE = /\.(md|rst|txt|json|ya?ml|toml|html)$/;

/** Lines of tests that stand in other files: Rust's and Zig's. */
const TEST_LINES: [file: RegExp, line: RegExp][] = [
  [/\.rs$/, /^-\s*#\[(\w+::)?test\b|^\+\s*#\[ignore\b|^@@ .* @@ mod tests?\b/],
  [/\.zig$/, /^(-|@@ .* @@ )test\b/],
];

const MANIFEST = /(^|\/)(package\.json|deno\.jsonc?)$/;
const TEST_SCRIPT = /("test(?::[^"]*)?")\s*:\s*("(?:[^"\\]|\\.)*"|\{)/g;

/** By value, since a script that is added after it changes its line too, by a comma. */
function changesTestScript(body: string[]): boolean {
  const scripts = (sign: string) =>
    body.filter((line) => line.startsWith(sign))
      .flatMap((line) => [...line.matchAll(TEST_SCRIPT)].map(([, name, run]) => `${name}${run}`));
  return !new Set(scripts("-")).isSubsetOf(new Set(scripts("+")));
}

function isNamedAsTest(path: string): boolean {
  return !NOT_CODE.test(path) && TEST_NAMES.some((pattern) => pattern.test(path));
}

function isTest(path: string): boolean {
  return isNamedAsTest(path) || TEST_FOLDERS.some((pattern) => pattern.test(path));
}

/** A test that is moved to where no runner looks is as good as deleted. */
function isPutAway(from: string, to: string): boolean {
  return isNamedAsTest(from) ? !isNamedAsTest(to) : !isTest(to);
}

function changeOf(file: PatchFile) {
  const { path, formerPath: former, added, removed, binary, huge, head, body } = file;
  const has = (line: string) => head.some((each) => each.startsWith(line));
  if (has("new file") || has("copy from")) return { path, former: path };
  const touchesTests = isTest(former) || (MANIFEST.test(former) && changesTestScript(body)) ||
    TEST_LINES.some(([name, line]) => name.test(former) && body.some((l) => line.test(l)));
  const deleted = has("deleted file") ? touchesTests : isTest(former) && isPutAway(former, path);
  // Even a line that is only added can skip a test.
  const edited = touchesTests && !deleted && (binary || !!huge || added + removed > 0);
  return { path, former, deleted, edited };
}

export function reviewNotes(patch: string): ReviewNote[] {
  const files = Array.from(filesIn(patch), changeOf);
  const touched = new Set(files.flatMap(({ former, path }) => [former, path]));
  const notes: ReviewNote[] = [
    { says: "deletes tests", paths: files.filter((f) => f.deleted).map((f) => f.former) },
    { says: "edits existing tests", paths: files.filter((f) => f.edited).map((f) => f.path) },
    {
      says: "changes vincent's own files",
      paths: [...touched].filter((path) => /^\.vincent(\/|$)/i.test(path)),
    },
  ];
  return notes.filter(({ paths }) => paths.length > 0);
}

const MOST_NAMED = 3;

/** `deletes tests: a.test.js, b.test.js` */
export function noteText({ says, paths }: ReviewNote): Text {
  const more = paths.length - MOST_NAMED;
  const named = paths.slice(0, MOST_NAMED).join(", ");
  return [paint.yellow(says, ":"), " ", named, more > 0 && ` and ${more} more`];
}

/** The notes as rows for `labelled`. */
export function noteRows(patch: string): [string, Text][] {
  return reviewNotes(patch).map((note) => ["note", noteText(note)]);
}
