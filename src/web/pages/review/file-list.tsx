import { useState } from "preact/hooks";
import type { Comment } from "../../../contract/tasks/review.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { Stat } from "../../ui/task/diff-summary.tsx";
import type { DiffFile } from "./diff/layout.ts";

const [FEW, MOST] = [12, 300];

export function fileId(index: number): string {
  return `file-${index + 1}`;
}

/** The changed files by folder, each a link to its diff. */
export function FileList({ files, comments }: { files: DiffFile[]; comments: Comment[] }) {
  const [search, setSearch] = useState("");
  const open = Map.groupBy(comments.filter(({ state }) => state === "open"), ({ path }) => path);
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
            <a key={at} href={`#${fileId(at)}`} title={file.path}>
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
