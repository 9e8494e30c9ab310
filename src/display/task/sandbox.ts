import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import type { Confinement } from "../../task/confinement.ts";

export const SANDBOX_WORDS: Record<Confinement, string> = {
  auto: "auto: agents cannot write to your checkouts or vincent's files",
  strict: "strict: agents and checks can write to little but the worktree",
  container: "the task's container",
  pod: "the task's pod",
  off: "none: sandbox.mode is off",
  unavailable: "none on this machine; `vincent doctor` says how to get one",
};

/** That of the task's latest agent. */
export function sandboxFact({ steps = [] }: TaskDetail): string | undefined {
  const runs = steps.filter(({ agent, sandbox }) => agent && sandbox).sort((a, b) => a.id - b.id);
  const latest = runs.at(-1)?.sandbox;
  return latest ? SANDBOX_WORDS[latest] : undefined;
}
