// Run by launcher.sh, with a call appended. Several first runs may race, and any may be killed:
// each file appears whole or not at all, and the entry, which marks success, appears last.

const UNUSED_MS = 7 * 24 * 60 * 60 * 1000;

export function unpack(files, entry, [stage, runtime, appDir]) {
  publishRuntime(`${stage}/runtime`, runtime);
  Deno.mkdirSync(appDir, { recursive: true });
  const { [entry]: start, ...rest } = files;
  // start.js makes the others again from the spare, in this order.
  const all = [...Object.entries(rest), [entry, start]];
  for (const [name, text] of [["spare.json", JSON.stringify(all)], ...all]) {
    Deno.writeTextFileSync(`${stage}/${name}`, text);
    flush(`${stage}/${name}`);
    Deno.renameSync(`${stage}/${name}`, `${appDir}/${name}`);
  }
  prune(parentOf(appDir), [stage, appDir, parentOf(runtime)], entry);
}

/** Clears out what other builds unpacked, once nothing runs it and nothing has for a week. */
function prune(cache, own, entry) {
  for (const { name, isDirectory } of [...Deno.readDirSync(cache)]) {
    const dir = `${cache}/${name}`;
    if (!isDirectory || !/^(app-|deno-|unpack\.)/.test(name) || own.includes(dir)) continue;
    try {
      // start.js holds this lock and sets this time. Without the file, the week starts now.
      using lease = Deno.openSync(`${dir}/in-use`, { create: true, write: true });
      if (!lease.tryLockSync(true) || Date.now() - lease.statSync().mtime < UNUSED_MS) continue;
      // The entry goes first, so that a half-removed bundle is unpacked again rather than run.
      const hasEntry = [...Deno.readDirSync(dir)].some(({ name }) => name === entry);
      if (hasEntry) Deno.removeSync(`${dir}/${entry}`);
      Deno.removeSync(dir, { recursive: true });
    } catch {
      // Another first run got there before us. Tidying is never a reason not to start.
    }
  }
}

function parentOf(path) {
  return path.slice(0, path.lastIndexOf("/"));
}

function publishRuntime(staged, runtime) {
  if (!isProgram(staged)) return;
  flush(staged);
  Deno.mkdirSync(parentOf(runtime), { recursive: true });
  try {
    // A link never replaces: a runtime replaced while it runs loses track of its own path.
    Deno.linkSync(staged, runtime);
  } catch {
    if (!isProgram(runtime)) Deno.renameSync(staged, runtime);
  }
}

function isProgram(path) {
  try {
    return (Deno.statSync(path).mode & 0o100) !== 0;
  } catch {
    return false;
  }
}

function flush(path) {
  using file = Deno.openSync(path);
  file.syncSync();
}
