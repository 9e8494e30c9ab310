import { conflict, messageOf, VincentError } from "../../base/errors.ts";
import { compactTime } from "../../base/time.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { isDaemonLockHeld } from "../../config/presence.ts";
import { entryAt } from "../../disk/lookup.ts";
import { extract, total } from "./extract.ts";
import { type Manifest, PARTS, placeOf } from "./format.ts";
import { readArchive } from "./read.ts";
import { stageIn } from "./staging.ts";

interface Move {
  from: string;
  to: string;
}

interface Restored extends Manifest {
  archive: string;
  data_dir: string;
  config_dir: string;
  files: number;
  bytes: number;
  displaced: Move[];
}

interface Options {
  force: boolean;
  signal: AbortSignal;
  /** Takes the daemon lock. */
  lock(): Promise<Disposable>;
  onProgress(phase: "checking" | "restoring", done: number, total: number): void;
}

/** Makes `dirs` the installation that the archive holds. A refusal creates not even a directory. */
export async function restore(archive: string, dirs: Dirs, options: Options): Promise<Restored> {
  const { force, signal, lock, onProgress } = options;
  const reading = (phase: "checking" | "restoring") => ({
    signal,
    onProgress: (done: number, total: number) => onProgress(phase, done, total),
  });
  if (isDaemonLockHeld(dirs)) {
    throw conflict("cannot restore while the daemon is running", {
      hint: "Stop it first: vincent daemon stop",
    });
  }
  await readArchive(archive, reading("checking"));
  await planDisplacement(dirs, force);

  using _lock = await lock();
  await Deno.mkdir(dirs.config, { recursive: true, mode: 0o700 });
  // One each, since a rename cannot cross file systems.
  await using data = await stageIn(dirs.data);
  await using config = await stageIn(dirs.config);
  const staged = { data: data.path, config: config.path };
  const { manifest, sizes } = await extract(archive, staged, reading("restoring"))
    .catch((cause) => {
      if (cause instanceof VincentError) throw cause;
      throw conflict(`cannot unpack ${archive}: ${messageOf(cause)}`, {
        cause,
        hint: "Nothing was restored, and what was here is as it was.",
      });
    });

  const displaced = await planDisplacement(dirs, force);
  moveAll([...displaced, ...await planArrival(staged, dirs)]);
  const places = { archive, data_dir: dirs.data, config_dir: dirs.config };
  return { ...places, ...manifest, files: sizes.size, bytes: total(sizes), displaced };
}

async function planDisplacement(dirs: Dirs, force: boolean): Promise<Move[]> {
  const { database } = paths(dirs);
  const parts = PARTS.map(({ name }) => placeOf(name, dirs));
  const suffix = `.bak-${compactTime(Date.now())}`;
  const moves: Move[] = [];
  for (const from of new Set([database, `${database}-wal`, `${database}-shm`, ...parts])) {
    if (await entryAt(from)) moves.push({ from, to: await freeName(from + suffix) });
  }
  if (force || moves.length === 0) return moves;
  const list = moves.map(({ from }) => `\n  ${from}`).join("");
  throw conflict(`cannot restore over what is already here:${list}`, {
    hint: "--force renames each of these and deletes nothing.",
  });
}

async function planArrival(staged: Dirs, dirs: Dirs): Promise<Move[]> {
  const moves: Move[] = [];
  for (const { name } of PARTS) {
    const from = placeOf(name, staged);
    if (await entryAt(from)) moves.push({ from, to: placeOf(name, dirs) });
  }
  return moves;
}

/** All of them or, if one fails, none. */
function moveAll([move, ...rest]: Move[]): void {
  if (!move) return;
  Deno.renameSync(move.from, move.to);
  try {
    moveAll(rest);
  } catch (error) {
    Deno.renameSync(move.to, move.from);
    throw error;
  }
}

async function freeName(path: string, attempt = 1): Promise<string> {
  const name = attempt === 1 ? path : `${path}-${attempt}`;
  return await entryAt(name) ? freeName(path, attempt + 1) : name;
}
