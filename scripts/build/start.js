// Starts an unpacked bundle; pack.ts appends the import. While it runs it holds a shared lock on
// its own directory and on its runtime's, which keeps unpack.js from pruning them.

const runtimeDir = Deno.execPath().replace(/\/[^/]*$/, "");

export const leases = [import.meta.dirname, runtimeDir].map((dir) => {
  try {
    // Truncating records the time of this use.
    const lease = Deno.openSync(`${dir}/in-use`, { create: true, write: true, truncate: true });
    lease.lockSync(false);
    return lease;
  } catch {
    // A cache that cannot be written or locked cannot be pruned either.
    return undefined;
  }
});

const spare = Deno.openSync(`${import.meta.dirname}/spare.json`);

/** Goes before each lazy import, since the cache may have been cleared. An open file outlives that. */
globalThis.unpacked = (module) => {
  const dir = import.meta.dirname;
  if (isThere(import.meta.filename) && isThere(`${dir}/${module}`)) return module;
  const bytes = new Uint8Array(spare.statSync().size);
  spare.seekSync(0, Deno.SeekMode.Start);
  for (let done = 0; done < bytes.length;) done += spare.readSync(bytes.subarray(done));
  const text = new TextDecoder().decode(bytes);
  Deno.mkdirSync(dir, { recursive: true, mode: 0o700 });
  for (const [name, content] of [["spare.json", text], ...JSON.parse(text)]) {
    Deno.writeTextFileSync(`${dir}/${name}.${Deno.pid}`, content);
    Deno.renameSync(`${dir}/${name}.${Deno.pid}`, `${dir}/${name}`);
  }
  return module;
};

function isThere(path) {
  try {
    return !!Deno.statSync(path);
  } catch (error) {
    // A command may have given up the right to look.
    return !(error instanceof Deno.errors.NotFound);
  }
}
