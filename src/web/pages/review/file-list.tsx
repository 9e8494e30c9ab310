import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Comment } from "../../../contract/tasks/review.ts";
import { isOnFile } from "../../../display/task/comments.ts";
import { holdScroll } from "../../shell/router.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { Stat } from "../../ui/task/diff-summary.tsx";
import type { DiffFile } from "./diff/layout.ts";

const [FEW, MOST] = [12, 300];

const PREFIX = "file:";

/** By its path, so that a link still leads to it once other files have joined the diff. */
export function fileId(path: string): string {
  return PREFIX + encodeURIComponent(path).replaceAll("%2F", "/");
}

/**
 * Goes to the file that the address names. The browser's own jump comes before the diff has loaded,
 * and the parts that are drawn on arrival are seldom of the height that was kept for them.
 */
export function useLinkedFile(files: DiffFile[], unfold: (path: string) => void): void {
  const latest = useRef(files);
  latest.current = files;
  useLayoutEffect(() => {
    function arrive() {
      const id = location.hash.slice(1);
      const file = latest.current.find(({ path }) => fileId(path) === id);
      if (!file) return;
      unfold(file.path);
      holdScroll(() => document.getElementById(id)?.scrollIntoView());
    }
    // Back returns to where the person was.
    if (!history.state?.top) arrive();
    // A second click on one link changes no address, but jumps again.
    const onClick = ({ target }: Event) =>
      (target as Element).closest("a")?.href === location.href && arrive();
    const life = new AbortController();
    addEventListener("hashchange", arrive, life);
    addEventListener("click", onClick, life);
    return () => life.abort();
  }, []);
}

/** The changed files by folder, each a link to its diff. */
export function FileList({ files, comments }: { files: DiffFile[]; comments: Comment[] }) {
  const [search, setSearch] = useState("");
  const open = Map.groupBy(
    comments.filter(({ state }) => state === "open"),
    (comment) => files.find((file) => isOnFile(comment, file))?.path,
  );
  const found = [...files.entries()].filter(([, { path }]) =>
    path.toLowerCase().includes(search.toLowerCase())
  );
  const folders = Map.groupBy(
    found.slice(0, MOST),
    ([, { path }]) => path.slice(0, path.lastIndexOf("/") + 1),
  );
  return (
    <nav class="file-list stack tight" aria-label="Changed files">
      {files.length > FEW && (
        <TextField
          bare
          type="search"
          label="Find a file"
          placeholder="Find a file"
          value={search}
          onChange={setSearch}
        />
      )}
      {[...folders].map(([folder, entries]) => (
        <div key={folder}>
          {folder && <p class="hint">{folder}</p>}
          {entries.map(([at, file]) => (
            <a key={at} href={`#${fileId(file.path)}`} title={file.path}>
              <span class="truncate grow">{file.path.slice(folder.length)}</span>
              {open.has(file.path) && (
                <span class="count tone-attention">
                  {open.get(file.path)!.length}
                  <span class="sr-only">open comments</span>
                </span>
              )}
              <Stat file={file} />
            </a>
          ))}
        </div>
      ))}
      {found.length > MOST && <p class="hint">And {found.length - MOST} more; type to find them.
      </p>}
    </nav>
  );
}
