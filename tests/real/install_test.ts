import assert from "node:assert/strict";
import { run } from "../../scripts/command.ts";
import { which } from "../../src/process/which.ts";
import { copyProgram } from "../kit/files.ts";
import { Installation } from "../kit/installation.ts";
import { denoCache, launch, ROOT } from "../kit/program.ts";
import { testing } from "../kit/slow.ts";

/** Someone with a PATH of only `bin` and the system's directories. */
function newcomer() {
  const user = new Installation();
  const bin = `${user.home}/.local/bin`;
  Deno.mkdirSync(bin, { recursive: true });
  const { XDG_CACHE_HOME: _shared, DENO_DIR: _ours, ...own } = user.env;
  const env = { ...own, PATH: `${bin}:/usr/bin:/bin` };
  return Object.assign(user, {
    bin,
    async sh(command, { cwd = user.scratch, ...more } = {}) {
      const result = await launch(["/bin/sh", "-ec", command], { cwd, env: { ...env, ...more } })
        .exited;
      assert.equal(result.code, 0, `${command}:\n${result.stdout}${result.stderr}`);
      return result.stdout;
    },
  });
}

async function assertDemoPasses(user) {
  assert.equal(await user.sh("command -v vincent"), `${user.bin}/vincent\n`);
  assert.match(await user.sh("vincent demo"), /the check failed.*task 1 is done/s);
}

Deno.test("the demo passes from a copy of dist/vincent", async () => {
  await using user = newcomer();
  copyProgram(`${ROOT}/dist/vincent`, `${user.bin}/vincent`);
  await assertDemoPasses(user);
  await run([Deno.execPath(), "task", "smoke", `${user.bin}/vincent`], { cwd: ROOT });
});

testing({ isSlow: true })("the demo passes from the npm tarball", async () => {
  await using user = newcomer();
  const pack = ["task", "package", "--version", "1.2.3", "--output", user.scratch];
  await run([Deno.execPath(), ...pack], { cwd: ROOT });
  // npm keeps the machine's own settings, which say where its registry is.
  const prefix = ["--global", "--prefix", `${user.home}/.local`];
  await run(["npm", "install", ...prefix, "--no-audit", `${user.scratch}/vincent-1.2.3.tgz`]);
  Deno.symlinkSync(which("node", user.env), `${user.bin}/node`);

  await assertDemoPasses(user);
  assert.match(await user.sh("vincent --version"), /^vincent version 1\.2\.3 /);
  assert.equal(await user.sh("vincent task ls 2>/dev/null || echo $?"), "2\n");
  await run([Deno.execPath(), "task", "smoke", `${user.bin}/vincent`], { cwd: ROOT });
});

testing({ isSlow: true })(
  "the demo passes from a clone, by the README's instructions",
  async () => {
    await using user = newcomer();
    await user.sh(`git -c safe.directory='*' clone -q 'file://${ROOT}' vincent`);
    const cwd = `${user.scratch}/vincent`;
    const readme = Deno.readTextFileSync(`${cwd}/README.md`);
    const instruction = (goal) => readme.match(new RegExp(`^\\| ${goal}.*?\\| \`(.+?)\``, "m"))[1];
    Deno.symlinkSync(Deno.execPath(), `${user.bin}/deno`);
    const inClone = { cwd, DENO_DIR: denoCache(), DENO_NO_UPDATE_CHECK: "1" };

    assert.match(await user.sh(instruction("See it work"), inClone), /task 1 is done/);
    await user.sh(`${instruction("Build")} && cp dist/vincent '${user.bin}'`, inClone);
    await user.sh(`rm -rf vincent '${user.bin}/deno'`);
    await assertDemoPasses(user);
  },
);
