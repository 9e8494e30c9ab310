import assert from "node:assert/strict";
import { Spool } from "../../src/disk/spool.ts";
import { capture } from "../../src/process/capture.ts";
import { endOrphans } from "../../src/process/orphans.ts";
import { which } from "../../src/process/which.ts";
import { copyProgram } from "../kit/files.ts";
import { isAlive, pidIn } from "../kit/wait.ts";
import { scratch } from "./scratch.ts";

const sh = ({ cwd, env, marker }, script, more) =>
  capture(["sh", "-c", script], { cwd, env, marker, timeoutMs: 60_000, ...more });

const PROMPT = "é".repeat(2 ** 19);

Deno.test("a 1 MiB stdin is echoed back without deadlock", async () => {
  await using place = scratch();
  const { stdout } = await sh(place, "cat", { stdin: PROMPT });
  assert.deepEqual(stdout, new TextEncoder().encode(PROMPT));
});

Deno.test("input and output can be streamed, and only the end of stderr is kept", async () => {
  await using place = scratch();
  using input = new Spool();
  using output = new Spool();
  input.write(new TextEncoder().encode(`<${PROMPT}>`));
  const { stdout, stderr } = await sh(place, "cat; (yes | head -c 3000000; echo why) >&2", {
    stdin: input.content.slice(1, input.content.size - 1),
    onStdout: (chunk) => output.write(chunk),
  });
  assert.ok(output.content.text() === PROMPT);
  assert.equal(stdout.length, 0);
  assert.ok(stderr.length <= 2 ** 20);
  assert.equal(new TextDecoder().decode(stderr.subarray(-6)), "y\nwhy\n");
});

for (const script of ["true", "exec <&-; sleep 0.05", "exec 3<&0; sleep 600 <&3 >&- 2>&- &"]) {
  Deno.test(`a process may leave its stdin unread: ${script}`, async () => {
    await using place = scratch();
    assert.deepEqual((await sh(place, script, { stdin: PROMPT })).exit, {
      kind: "exited",
      code: 0,
    });
  });
}

Deno.test("a timeout spares other calls under the same marker, and recovery finds them", async () => {
  await using place = scratch();
  const neighbour = sh(place, "echo $$ > pid; exec sleep 600");
  const pid = await pidIn(place.file("pid"));

  assert.deepEqual((await sh(place, "sleep 600", { timeoutMs: 20 })).exit, { kind: "ended" });
  assert.ok(isAlive(pid));

  await endOrphans([{ marker: place.marker }]);
  assert.deepEqual((await neighbour).exit, { kind: "exited", code: 143 });
});

Deno.test("which finds only executable files, and only in absolute directories", async () => {
  await using place = scratch();
  await sh(place, "mkdir -p a/tool b c; touch b/tool c/tool; chmod +x c/tool");
  const [a, b, c] = ["a", "b", "c"].map(place.file);
  assert.equal(which("tool", { PATH: `${a}:${b}:${c}` }), `${c}/tool`);
  assert.equal(which(`${c}/tool`, {}), `${c}/tool`);
  assert.equal(which("tool", { PATH: `${"../".repeat(30)}${c}` }), undefined);
});

Deno.test("a program leads its own group, the first time that it runs and every later time", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using place = scratch();
  const program = `${place.cwd}/leader`;
  const script = "#!/bin/sh\nread -r pid _ _ _ group session _ < /proc/$$/stat\n" +
    '[ "$group $session $1" = "$pid $pid --fork" ] && exit 7';
  Deno.writeTextFileSync(`${program}.sh`, script);
  copyProgram(`${program}.sh`, program);
  for (let run = 0; run < 2; run++) {
    const { exit } = await capture([program, "--fork"], { ...place, timeoutMs: 60_000 });
    assert.deepEqual(exit, { kind: "exited", code: 7 });
  }
});

Deno.test("a program that ran before and no longer can is unstartable, not failed", async () => {
  await using place = scratch();
  const run = async (name) =>
    (await capture([place.file(name)], { ...place, timeoutMs: 60_000 })).exit.kind;
  await sh(place, `cp /bin/sh native; echo "#!$PWD/native" > script; chmod +x script`);
  for (const name of ["native", "script", "native", "script"]) {
    assert.equal(await run(name), "exited");
  }
  await sh(place, "echo '#!/nowhere' > native");
  assert.deepEqual([await run("native"), await run("script")], ["unstartable", "unstartable"]);
});
