import { join } from "node:path";
import { delay } from "../../src/base/timer.ts";
import { statOf } from "../../src/disk/lookup.ts";
import { type Bench, median, ratio, timed } from "./result.ts";
import { command, patience } from "./rig.ts";

const [FILES, ROUNDS] = [20_000, 3];

const WORK = `touch "$HOME/began-$VINCENT_TASK_ID"; echo x > "t$VINCENT_TASK_ID"
git add -A; git commit -qm Work`;

/** A task's life in a repository of many files. The first round is left out, as a project's first. */
export const large: Bench = async (rig) => {
  await rig.start({ one: [command(WORK)] });
  for (let n = 0; n < FILES; n++) {
    rig.write(`repo/pkg${Math.floor(n / 100)}/f${n}.txt`, `line ${n}\n`.repeat(100));
  }
  rig.write("repo/.vincent/project.yaml", "check: test -d pkg0\n");
  await rig.shell("git config gc.auto 0; git add -A; git commit -qm Files; git gc -q");

  const rounds: Record<"floor" | "start" | "land" | "archive", number>[] = [];
  for (let id = 1; id <= ROUNDS + 1; id++) {
    const floor = await timed(() => rig.shell(`git worktree add -q -b bare${id} ../bare${id}`));
    let start = 0;
    await rig.finish(1, async () => {
      start = await timed(() => rig.addTask("one").then(() => appears(rig.root, `began-${id}`)));
    });
    const land = await timed(() => rig.vincent("task", "land", String(id)));
    const archive = await timed(() => rig.client.call("task_archive", { id, body: {} }));
    rounds.push({ floor, start, land, archive });
    // A stop waits for the files to be deleted, which is not to fall on the next floor.
    await rig.restart();
  }
  const typical = (figure: keyof typeof rounds[number]) =>
    median(rounds.slice(1).map((round) => round[figure]));
  return [
    ratio(`${FILES} files: until the first step`, typical("start"), typical("floor"), 0.8),
    ratio("a landing with a check", typical("land"), typical("floor"), 1.2),
    ratio("until archive answers", typical("archive"), typical("floor"), 0.3),
  ];
};

async function appears(folder: string, name: string): Promise<void> {
  for (const signal = patience(); !statOf(join(folder, name)); await delay(5)) {
    signal.throwIfAborted();
  }
}
