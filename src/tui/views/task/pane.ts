import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import type { Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command } from "../../core/view.ts";

/** One tab of the Task view. Only the one on show is loaded. */
export interface Pane {
  readonly name: string;
  /** How often it looks for what changes outside the daemon. */
  readonly everyMs?: number;
  load?(task: TaskDetail, signal: AbortSignal): Promise<void>;
  /** Makes the next load fetch anew. */
  forget?(): void;
  draw(task: TaskDetail, frame: Frame): Text[];
  commands(task: TaskDetail): Command[];
}
