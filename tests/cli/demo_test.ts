import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { isAlive, until } from "../kit/wait.ts";
import { output, untimed } from "./expect.ts";

const temporaries = (home) => [...Deno.readDirSync(home.env.TMPDIR)].map(({ name }) => name);

Deno.test("the demo tells its whole story, whatever git's settings, and leaves nothing", async () => {
  await using home = new Installation();
  writeFile(`${home.home}/.gitconfig`, "[commit]\ngpgsign = true\n[user]\nuseConfigOnly = true\n");
  const story = untimed(await output(home, ["demo"], { cwd: home.scratch }));

  const beats = [
    "The agent is a small script",
    "  FAIL  2000 is a leap year",
    "  ✗ failed: the check failed (exit 1)\n\n● fix  scripted · attempt 2\n",
    'My prompt has the failure: "2000 is a leap year',
    "● commit\n",
    "vincent task approve 1\n  ✓ approved\n\ntask 1 is done\n",
    "\n+  [ $(($1 % 4 == 0 && $1 % 100 != 0 || $1 % 400 == 0))",
    "vincent task land 1\n",
    "check $ sh test.sh\n",
    "\ntask 1 landed on main as ",
    "\nNext:\n",
  ];
  beats.reduce((from, beat) => {
    assert.ok(story.includes(beat, from), `${beat} is missing or early in:\n${story}`);
    return story.indexOf(beat, from);
  }, 0);
  assert.deepEqual([temporaries(home), exists(home.dataDir)], [[], false]);
});

Deno.test("an interrupted demo ends its daemon, agent and probes, and removes its files", async () => {
  await using home = new Installation();
  // An agent that never finishes holds the demo open.
  const started = `${home.scratch}/started`;
  const hang =
    `#!/bin/sh\ncase $1 in --version) exit;; esac\necho $$ >> ${started}; exec sleep 600\n`;
  writeFile(`${home.scratch}/bin/pi`, hang, 0o755);
  const env = { PATH: `${home.scratch}/bin:${home.env.PATH}` };
  const demo = home.spawn(["demo", "--agent", "pi"], { env });
  const hanging = () => exists(started) ? Deno.readTextFileSync(started).match(/\d+/g) ?? [] : [];
  await until(
    () => `the agent, and the probe for its models: ${demo.stdout}${demo.stderr}`,
    () => hanging().length === 2,
  );
  const [root] = temporaries(home).filter((name) => name.startsWith("vincent-demo-"));
  const { pid } = JSON.parse(Deno.readTextFileSync(`${home.env.TMPDIR}/${root}/data/daemon.json`));

  assert.equal((await demo.kill("SIGINT")).code, 130);
  assert.deepEqual([temporaries(home), isAlive(pid)], [[], false]);
  assert.deepEqual(hanging().map(Number).filter(isAlive), []);
});
