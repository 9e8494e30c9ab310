// Runs a test file as the root of a user namespace whose ids are nobody's on the machine. The real
// root only copies files and writes the id maps.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { copyProgram, scratchDir } from "../../kit/files.ts";
import { launch, PROGRAM, ROOT } from "../../kit/program.ts";
import { until } from "../../kit/wait.ts";

/** Above the ranges that `useradd` and systemd give out. */
const FIRST_ID = 1_900_000_000;

/** Shell text that exits, unless what follows it would have no power over the machine. */
export const REQUIRE_CONFINEMENT = `
awk '$2 == 0 { real = 1 } END { exit real || !NR }' /proc/self/uid_map ||
  { echo "refused: the machine's root is mapped into this user namespace" >&2; exit 125; }
awk '$2 == "/sys/fs/cgroup" { ok = $3 == "cgroup2" && $4 ~ /^ro(,|$)/ } END { exit !ok }' /proc/self/mounts ||
  { echo "refused: /sys/fs/cgroup is not a read-only cgroup2" >&2; exit 125; }
`;

/** Only a program that starts after the maps are written gets the namespace's privileges. */
const AWAIT_MAPS = `echo unshared
timeout 60 sh -c 'until grep -q . /proc/self/gid_map; do sleep 0.05; done' && exec "$@"`;

const NAMESPACES = ["--mount", "--pid", "--ipc", "--uts", "--cgroup"];

/** No `exec`: as process 1 it has orphans to reap. When it exits, the kernel ends all the rest. */
const INIT = `set -eu
for place in /run /var/lib /dev/shm; do mount -t tmpfs tmpfs $place; done
mount -t sysfs -o ro sysfs /sys
mount -t cgroup2 -o ro cgroup2 /sys/fs/cgroup
busybox ip link set lo up
"$@"; exit`;

/** Starts a program in further namespaces, for a caller who is a user namespace's root. */
export const ISOLATED = [
  ...["unshare", ...NAMESPACES, "--kill-child", "--mount-proc"],
  ...["sh", "-c", INIT, "sh"],
];

/** From that folder, the kit takes the stage for the project's root. */
export const BUNDLE = "tests/kit/bundled.js";

export async function passesConfined(file) {
  using stage = scratchDir();
  const env = await fillStage(stage.path, file, FIRST_ID);
  const test = [`${stage.path}/deno`, "test", "-A", "--no-check", BUNDLE];
  const { code, stdout, stderr } = await runConfined(test, { cwd: stage.path, env });
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /^ok \| [1-9]/m);
}

/** Runs a program there, to its end: `{code, stdout, stderr}`. It takes root to call this. */
export async function runConfined(argv, options) {
  const child = launch([
    ...["setpriv", `--reuid=${FIRST_ID}`, `--regid=${FIRST_ID}`, "--clear-groups"],
    ...["unshare", "--user", "sh", "-c", AWAIT_MAPS, "sh"],
    ...["unshare", "--net", ...ISOLATED],
    ...argv,
  ], options);
  await using _child = { [Symbol.asyncDispose]: () => child.kill("SIGKILL") };
  await until("a user namespace", () => child.stdout || child.code !== undefined);
  assert.equal(child.code, undefined, child.stderr);
  for (const map of ["uid_map", "gid_map"]) {
    Deno.writeTextFileSync(`/proc/${child.pid}/${map}`, `0 ${FIRST_ID} 65536\n`);
  }
  return await child.exited;
}

/** Those ids may be able to read neither Deno, its cache nor this checkout. Gives the environment. */
export async function fillStage(stage, file, owner) {
  assert.equal(PROGRAM.argv.length, 1, "this needs the executable: use deno task test:real");
  copyProgram(Deno.execPath(), `${stage}/deno`);
  copyProgram(PROGRAM.argv[0], `${stage}/vincent`);
  cpSync(`${ROOT}/tests/kit/bin`, `${stage}/tests/kit/bin`, { recursive: true });
  Deno.mkdirSync(`${stage}/tmp`);
  await must([Deno.execPath(), "bundle", "--output", `${stage}/${BUNDLE}`, file]);
  await must(["chown", "-R", `${owner}:${owner}`, stage]);
  return {
    PATH: "/usr/sbin:/usr/bin:/sbin:/bin",
    HOME: stage,
    TMPDIR: `${stage}/tmp`,
    VINCENT_TEST_EXE: `${stage}/vincent`,
    DENO_NO_UPDATE_CHECK: "1",
    NO_COLOR: "1",
  };
}

async function must(argv) {
  const { code, stderr } = await launch(argv, { cwd: ROOT, env: Deno.env.toObject() }).exited;
  assert.equal(code, 0, stderr);
}
