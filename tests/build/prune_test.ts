import assert from "node:assert/strict";
import { pack } from "../../scripts/build/pack.ts";
import { copyProgram, exists, scratchDir } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { launch } from "../kit/program.ts";
import { until } from "../kit/wait.ts";

const PROGRAM = `console.log(import.meta.dirname);
  if (Deno.args[0] === "stay") setInterval(() => {}, 1000);`;

Deno.test("a new build prunes what has gone unused for a week, but never what runs", async () => {
  using scratch = scratchDir();
  const cache = `${scratch.path}/vincent`;
  const start = (name, ...args) => {
    const file = `${scratch.path}/${name}`;
    if (!exists(file)) {
      writeFile(`${file}.d/main.js`, `${PROGRAM} // ${name}`);
      pack({ dir: `${file}.d`, entry: "main.js" }, `${file}.packed`);
      copyProgram(`${file}.packed`, file);
    }
    return launch([file, ...args], { cwd: scratch.path, env: { XDG_CACHE_HOME: scratch.path } });
  };
  const unpacked = async (process) => {
    return (await until(() => `a start: ${process.stderr}`, () => process.stdout)).trim();
  };
  const age = (dir) => {
    const then = new Date(Date.now() - 8 * 24 * 3600_000);
    if (!exists(`${dir}/in-use`)) writeFile(`${dir}/in-use`, "");
    Deno.utimeSync(`${dir}/in-use`, then, then);
    return dir;
  };
  const ranOnce = async (name) => await unpacked(await start(name).exited);

  const daemon = start("daemon", "stay");
  try {
    const dirs = {
      running: age(await unpacked(daemon)),
      usedAgain: await ranOnce("used-again"),
      unused: age(await ranOnce("unused")),
      oldRuntime: age(`${cache}/deno-2.0.0-some-target`),
      interrupted: age(`${cache}/unpack.AbCdEf`),
      foreign: age(`${cache}/notes`),
    };
    age(dirs.usedAgain);
    await ranOnce("used-again");
    const kept = () => Object.keys(dirs).filter((name) => exists(dirs[name]));

    await ranOnce("new");
    assert.deepEqual(kept(), ["running", "usedAgain", "foreign"]);

    await daemon.kill("SIGKILL");
    assert.equal(await ranOnce("unused"), dirs.unused);
    assert.deepEqual(kept(), ["usedAgain", "unused", "foreign"]);
  } finally {
    await daemon.kill("SIGKILL");
  }
});
