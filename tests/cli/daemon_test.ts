import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { Installation } from "../kit/installation.ts";
import { ended, isAlive, signalOurs } from "../kit/wait.ts";
import { output, refusal } from "./expect.ts";

Deno.test("the daemon starts once, reports itself and stops", async () => {
  await using home = new Installation();
  const starts = await Promise.all([1, 2].map(() => output(home, ["daemon", "start"])));
  const { pid, port } = await home.json(["daemon", "status"]);
  assert.deepEqual(starts.sort(), [
    `daemon already running (pid ${pid}, port ${port})\n`,
    `daemon started (pid ${pid}, port ${port})\n`,
  ]);
  assert.match(
    await output(home, ["daemon", "status"], { env: { TZ: "Asia/Kolkata" } }),
    /^daemon is running \(pid \d+, port \d+, version \S+, started \S+T\S+\+05:30\)\n$/,
  );

  assert.equal(await output(home, ["daemon", "stop"]), "daemon stopped\n");
  await ended(pid);
  assert.equal(await output(home, ["daemon", "stop"]), "daemon is not running\n");
  const { code, stdout } = await home.cli(["daemon", "status"]);
  assert.deepEqual([code, stdout], [1, "daemon is not running\n"]);
});

Deno.test("a restart passes on what the daemon had, and nothing of the caller's project", async () => {
  await using home = new Installation();
  const first = await home.json(["daemon", "start"], { env: { FOR_TRIGGERS: "1" } });
  const env = { FOR_TRIGGERS: "1", DATABASE_URL: "of this project" };
  const second = await home.json(["daemon", "restart", "--drain"], { env });
  await ended(first.pid);
  const { pid, variables } = JSON.parse(Deno.readTextFileSync(`${home.dataDir}/daemon.json`));
  assert.deepEqual([pid, variables.filter((name) => name in env)], [second.pid, ["FOR_TRIGGERS"]]);
  await output(home, ["daemon", "stop"]);
});

Deno.test("a daemon that cannot start says why", async () => {
  await using home = new Installation({ config: { max_parallel_tasks: 0 } });
  const said = await refusal(home, ["daemon", "start"]);
  assert.match(said, /^Error: the daemon could not start.*max_parallel_tasks/s);
});

Deno.test("a frozen daemon is unresponsive, and --force kills it", async () => {
  await using home = new Installation();
  const { pid } = await home.json(["daemon", "start"]);
  assert.ok(signalOurs(home.root, pid, "SIGSTOP"));
  const [status, stop] = await Promise.all(["status", "stop"].map((c) => home.cli(["daemon", c])));
  assert.deepEqual([status.code, stop.code], [2, 1]);
  assert.match(status.stdout, /^daemon is unresponsive/);
  assert.match(stop.stderr, /vincent daemon stop --force/);

  assert.equal(await output(home, ["daemon", "stop", "--force"]), `daemon killed (pid ${pid})\n`);
  assert.match((await home.cli(["daemon", "status"])).stdout, /not running \(stale daemon.json/);
});

for (const recorded of [true, false]) {
  Deno.test(`--force kills only the daemon, ${recorded ? "with" : "without"} its identity on record`, async () => {
    await using home = new Installation();
    await using bystander = new Deno.Command("sleep", { args: ["600"] }).spawn();
    const { pid } = await home.json(["daemon", "start"]);
    const file = `${home.dataDir}/daemon.json`;
    const info = JSON.parse(Deno.readTextFileSync(file));
    if (!recorded) delete info.identity;
    assert.ok(signalOurs(home.root, pid, "SIGSTOP"));

    Deno.writeTextFileSync(file, JSON.stringify({ ...info, pid: bystander.pid }));
    const refused = await home.cli(["daemon", "stop", "--force"]);
    Deno.writeTextFileSync(file, JSON.stringify(info));
    assert.deepEqual([refused.code, isAlive(bystander.pid), isAlive(pid)], [1, true, true]);
    assert.match(refused.stderr, new RegExp(`killed nothing.*held by pid ${pid}\\.`, "s"));

    assert.equal(await output(home, ["daemon", "stop", "--force"]), `daemon killed (pid ${pid})\n`);
  });
}

Deno.test("commands go straight to the daemon, past any proxy, in the directory named", async () => {
  let proxied = 0;
  await using proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    proxied++;
    return new Response(null, { status: 502 });
  });
  const url = `http://127.0.0.1:${proxy.addr.port}`;
  await using home = new Installation({ env: { HTTP_PROXY: url, ALL_PROXY: url } });
  const elsewhere = { cwd: home.root, env: { VINCENT_DATA_DIR: `${home.root}/unused` } };
  await output(home, ["daemon", "start", "--data-dir", "data"], elsewhere);

  assert.deepEqual(await home.json(["project", "ls"]), []);
  assert.deepEqual([proxied, exists(`${home.root}/unused`)], [0, false]);
});

function hasIpv6Loopback() {
  return Deno.networkInterfaces().some(({ address }) => address === "::1");
}

Deno.test("a daemon on [::1] is found", { ignore: !hasIpv6Loopback() }, async () => {
  await using home = new Installation({ config: { listen: "[::1]:0" } });
  await output(home, ["daemon", "start"]);
  assert.deepEqual(await home.json(["task", "ls"]), []);
});
