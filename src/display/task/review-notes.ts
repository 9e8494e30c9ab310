import { patchSections, pathOf, statOf } from "./patch.ts";

/** Something in a task's diff that can make its checks say less than they seem to. */
export interface ReviewNote {
  says: "deletes tests" | "edits existing tests" | "changes vincent's own files";
  paths: string[];
}

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata|e2e)\//i;
const TEST_FILE = /(^|\/)(test_[^/]+|conftest\.py|([^/]+[._-])?(tests?|spec)\.\w+)$/i;
const TEST_CLASS = /[a-z0-9](Tests?|Spec)\.\w+$/;

function isTest(path: string): boolean {
  return [TEST_FOLDER, TEST_FILE, TEST_CLASS].some((pattern) => pattern.test(path));
}

export function reviewNotes(patch: string): ReviewNote[] {
  const files = patchSections(patch).map((section) => {
    const { path, added, removed, binary } = statOf(section);
    const has = (line: string) => section.head.some((each) => each.startsWith(line));
    const former = pathOf(section.head, "from");
    const wasTest = !has("new file") && isTest(former);
    // A test that is moved to where no runner looks is as good as deleted.
    const deleted = wasTest && (has("deleted file") || !isTest(path));
    return {
      path,
      former,
      deleted,
      edited: wasTest && !deleted && (binary || added + removed > 0),
    };
  });
  const own = new Set(files.flatMap(({ former, path }) => [former, path]));
  const notes: ReviewNote[] = [
    { says: "deletes tests", paths: files.filter((f) => f.deleted).map((f) => f.former) },
    { says: "edits existing tests", paths: files.filter((f) => f.edited).map((f) => f.path) },
    {
      says: "changes vincent's own files",
      paths: [...own].filter((p) => p.startsWith(".vincent/")),
    },
  ];
  return notes.filter(({ paths }) => paths.length > 0);
}
