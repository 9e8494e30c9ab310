import assert from "node:assert/strict";
import { launch } from "../kit/program.ts";
import { passesConfined, REQUIRE_CONFINEMENT, runConfined } from "./kit/confined.ts";

/** Only root can give a user namespace a range of ids. Podman itself never runs as that root. */
const AS_ROOT = { ignore: Deno.build.os !== "linux" || Deno.uid() !== 0 };

Deno.test("podman's guard refuses the machine's root, and any other cgroups", AS_ROOT, async () => {
  const options = { cwd: "/", env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" } };
  const guarded = (before = "") => ["sh", "-c", `${before}${REQUIRE_CONFINEMENT}echo allowed`];
  const refuses = ({ code, stdout, stderr }, why) => {
    assert.match(stderr, why);
    assert.deepEqual([code, stdout.includes("allowed")], [125, false]);
  };

  for (const prefix of [[], ["unshare", "--map-root-user"]]) {
    refuses(await launch([...prefix, ...guarded()], options).exited, /machine's root/);
  }
  const covered = guarded("mount -t tmpfs tmpfs /sys/fs/cgroup");
  refuses(await runConfined(covered, options), /not a read-only cgroup2/);
  assert.match((await runConfined(guarded(), options)).stdout, /allowed/);
});

Deno.test("tasks run in containers under real podman", AS_ROOT, async () => {
  await passesConfined("tests/real/kit/containers.ts");
});
