import { plural } from "../../../base/text.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { Stat } from "./diff-summary.tsx";

/** The files and lines that the task changed, once they have been measured. */
export function Size({ task: { changes } }: { task: Task }) {
  if (!changes) return <span />;
  if (changes.files === 0) return <span>no changes</span>;
  return (
    <span>
      {plural(changes.files, "file")} <Stat file={{ ...changes, binary: false }} />
    </span>
  );
}
