// The files that an abridged patch has left out, and fetching them.
import { useMemo, useState } from "preact/hooks";
import { conflict } from "../../../../base/errors.ts";
import type { Diff } from "../../../../client/diff.ts";
import { isPrintable, omissionWords } from "../../../../display/task/patch.ts";
import { useCommand } from "../../../api/command.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { download } from "../../../ui/controls/download.ts";
import { Failure } from "../../../ui/feedback/states.tsx";
import { type DiffFile, layOutDiff } from "./layout.ts";

/** A diff's files. `fetchFile` puts an omitted one in its place or, if it is too large, downloads it. */
export function useDiffFiles({ patch, whole }: Diff) {
  const abridged = useMemo(() => layOutDiff(patch), [patch]);
  const [fetched, setFetched] = useState(new Map<DiffFile, DiffFile[]>());
  const files = useMemo(
    () => abridged.flatMap((file) => fetched.get(file) ?? file),
    [abridged, fetched],
  );
  async function fetchFile(file: DiffFile): Promise<void> {
    const answer = whole(file.path);
    if (!isPrintable(file)) return await download(answer, `${file.path.split("/").at(-1)}.patch`);
    // The daemon answers with the file as it is now, which may not be the one in this diff.
    const found = layOutDiff(await (await answer).text())
      .filter((each) => blobsOf(each) === blobsOf(file));
    if (found.length === 0) {
      throw conflict("this file has changed since the diff was drawn", {
        hint: "Reload the page to see the new diff.",
      });
    }
    setFetched((old) => new Map(old).set(file, found));
  }
  return { files, fetchFile };
}

function blobsOf({ head }: DiffFile): string | undefined {
  return head.find((line) => line.startsWith("index "));
}

export function Omitted({ file, onFetch }: { file: DiffFile; onFetch(): Promise<void> }) {
  const { busy, error, run } = useCommand();
  return (
    <div class="panel-body stack tight">
      <div class="row">
        <span class="grow muted">{omissionWords(file)}</span>
        <Button disabled={busy} onClick={() => run(onFetch)}>
          {isPrintable(file) ? "Show" : "Download its patch"}
        </Button>
      </div>
      {error !== undefined && <Failure error={error} />}
    </div>
  );
}
