import { useMemo } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import { size } from "../../../display/format.ts";
import { type FileStat, fileStats } from "../../../display/task/patch.ts";
import { reviewNotes } from "../../../display/task/review-notes.ts";
import { explain } from "../feedback/explain.ts";
import { Notice } from "../feedback/states.tsx";
import type { Reviewed } from "./seen-diff.ts";
import { CheckedLine } from "./standing.tsx";

type Counts = Omit<FileStat, "path">;

const NAMED_PATHS = 8;

const ACQUAINTANCE = {
  seen: "as you reviewed it",
  unopened: "which you have not opened",
  changed: "not as you reviewed it",
};

/** What a dialog is about to send on its way. */
export function DiffSummary({ reviewed }: { reviewed: Reviewed }) {
  return (
    <>
      <CheckedLine task={reviewed.task} />
      {reviewed.kind === "absent"
        ? <p class="prose muted">No diff can be shown. {explain(reviewed.why).message}</p>
        : <PatchSummary patch={reviewed.diff.patch} known={ACQUAINTANCE[reviewed.kind]} />}
    </>
  );
}

export function PatchSummary({ patch, known }: { patch: string; known: string }) {
  const files = useMemo(() => fileStats(patch), [patch]);
  return (
    <>
      <p>
        A diff of {plural(files.length, "file")} <Stat file={totalOf(files)} />, {known}.
      </p>
      <ReviewNotes patch={patch} />
    </>
  );
}

/** What in a diff can make a passed check say less than it seems to. */
export function ReviewNotes({ patch }: { patch: string }) {
  const notes = useMemo(() => reviewNotes(patch), [patch]);
  if (notes.length === 0) return null;
  return (
    <Notice tone="attention" title="Look closely at what this task changes">
      {notes.map(({ says, paths }) => (
        <p key={says} class="prose">
          It {says}: <code>{paths.slice(0, NAMED_PATHS).join(", ")}</code>
          {paths.length > NAMED_PATHS && ` and ${paths.length - NAMED_PATHS} more`}
        </p>
      ))}
    </Notice>
  );
}

export function Stat({ file: { added, removed, binary, huge } }: { file: Counts }) {
  if (huge) return <span class="diff-stat muted">{size(huge)}</span>;
  if (binary) return <span class="diff-stat muted">binary</span>;
  return (
    <span class="diff-stat">
      {added > 0 && <span class="ink-green">+{added.toLocaleString("en")}</span>}
      {added > 0 && removed > 0 && " "}
      {removed > 0 && <span class="ink-red">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}

export function totalOf(files: Counts[]): Counts {
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  return { added: sum("added"), removed: sum("removed"), binary: false };
}
