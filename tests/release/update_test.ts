import assert from "node:assert/strict";
import { dirname } from "node:path";
import { buildExecutable } from "../../scripts/build/executable.ts";
import { HOST } from "../../src/base/host.ts";
import { archiveName } from "../../src/maintenance/update/assets.ts";
import { which } from "../../src/process/which.ts";
import { startApp } from "../kit/app.ts";
import { assertMatchesContract } from "../kit/contract.ts";
import { copyProgram } from "../kit/files.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { launch } from "../kit/program.ts";
import { until } from "../kit/wait.ts";
import { startFeed } from "./feed.ts";
import { standIn } from "./plan.ts";

const ARCHIVE = archiveName("1.10.0", HOST);

Deno.test("a build without a feed says so, in the command and in the daemon", async () => {
  await using app = await startApp({ config: { update: { check: true } } });
  const { code, stdout, stderr } = await app.cli(["update", "--json"]);
  const { current_version: _, ...answer } = JSON.parse(stdout);
  const error = "this build has no release feed, so it cannot look for updates";
  assert.deepEqual([code, answer], [1, { update_available: false, error }]);
  assert.match(stderr, /^Error: this build has no release feed/);
  await until("the check", async () => (await app.ok("GET", "/v1/update")).error === error);
});

Deno.test("a build of 1.9.0 with a feed", async (t) => {
  await using feed = startFeed();
  await using user = new Installation();
  const built = `${user.root}/built/vincent`;
  const output = `${user.root}/made/vincent`;
  await buildExecutable({ version: "1.9.0", repository: feed.repository, output });
  copyProgram(output, built);
  const page = `${feed.repository}/releases/tag/v1.10.0`;
  const news = {
    current_version: "1.9.0",
    latest_version: "1.10.0",
    update_available: true,
    release_url: page,
  };

  // A PATH of its own, so that the machine's cosign is never found.
  const tools = `${user.root}/tools`;
  Deno.mkdirSync(tools);
  Deno.symlinkSync(which("git", user.env), `${tools}/git`);
  const env = { ...user.env, PATH: tools, XDG_CACHE_HOME: `${user.root}/cache` };
  const run = (path, args) => launch([path, ...args], { cwd: user.root, env }).exited;
  const update = async (path, ...flags) => {
    const { code, stdout, stderr } = await run(path, ["update", "--json", ...flags]);
    return { code, json: JSON.parse(stdout), stderr };
  };
  const install = (folder) => {
    const path = `${user.root}/${folder}/vincent`;
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.linkSync(built, path);
    return path;
  };
  const assertIntact = (path) => {
    assert.equal(Deno.statSync(path).ino, Deno.statSync(built).ino);
    assert.deepEqual([...Deno.readDirSync(dirname(path))].map(({ name }) => name), ["vincent"]);
  };
  const refuses = async (pattern, ...flags) => {
    const { code, json, stderr } = await update(built, ...flags);
    assert.equal(code, 1, stderr);
    assert.match(json.error, pattern);
    assert.match(stderr, pattern);
    assertIntact(built);
    assert.ok(Deno.statSync(built).size > 1e6);
    return json;
  };

  await t.step("is up to date with its own release, or an older one", async () => {
    for (const version of ["1.9.0", "1.2.0"]) {
      await feed.publish(version);
      const { code, stdout } = await run(built, ["update"]);
      assert.deepEqual([code, stdout], [0, "vincent 1.9.0 is up to date\n"]);
    }
  });

  await t.step("downloads nothing under --check or --dry-run", async () => {
    await feed.publish("1.10.0");
    const checked = await update(built, "--check");
    assert.deepEqual(checked.json, { ...news, published_at: "2026-03-04T05:06:07Z" });
    const tried = await update(built, "--dry-run");
    assert.deepEqual(tried.json, { ...news, swapped: false, channel: "self" });
    assert.deepEqual([checked.code, tried.code], [2, 0]);
    const asked = { path: "/repos/acme/vincent/releases/latest", authorization: null };
    assert.deepEqual(feed.requests, [asked, asked]);
  });

  await t.step("leaves a package manager's copy to it, even through a link", async () => {
    const path = install("Caskroom/vincent/1.9.0");
    Deno.symlinkSync(path, `${user.root}/linked`);
    const { code, json } = await update(`${user.root}/linked`);
    const advice = { channel: "homebrew", upgrade_command: "brew upgrade --cask vincent" };
    assert.deepEqual([code, json], [2, { ...news, swapped: false, ...advice }]);
    assertIntact(path);
  });

  await t.step("replaces its own file, named by a relative link, and keeps its mode", async () => {
    const path = `${user.root}/my bin/vincent`;
    copyProgram(built, path, "750");
    Deno.symlinkSync("my bin/vincent", `${user.root}/v`);
    const command = ["/bin/sh", "-c", "./v update --json"];
    const { code, stdout, stderr } = await launch(command, { cwd: user.root, env }).exited;
    const swap = { swapped: true, channel: "self", path, signature_verified: false };
    assert.deepEqual([code, JSON.parse(stdout)], [0, { ...news, ...swap }], stderr);
    assert.match(stderr, /warning: .*signature is unverified/);
    assert.equal(Deno.readTextFileSync(`${user.root}/v`), standIn("1.10.0", HOST));
    assert.equal(Deno.statSync(path).mode & 0o777, 0o750);
    assert.equal([...Deno.readDirSync(dirname(path))].length, 1);
  });

  await t.step("refuses an archive that is altered, unlisted or missing", async () => {
    await feed.publish("1.10.0");
    Deno.writeTextFileSync(`${feed.assets}/${ARCHIVE}`, "!", { append: true });
    await refuses(/the checksum of vincent_1.10.0_\S+ is \w{64}, but checksums.txt says/);
    writeFile(`${feed.assets}/checksums.txt`, "");
    await refuses(/checksums.txt does not list vincent_1.10.0_/);
    Deno.removeSync(`${feed.assets}/${ARCHIVE}`);
    await refuses(/cannot get vincent_1.10.0_.* answered 404/);
  });

  await t.step("refuses a release that cannot run here", async () => {
    await feed.publish("1.10.0", { program: "#!/bin/sh\necho GLIBC not found >&2; exit 1\n" });
    await refuses(/the new version does not run here: GLIBC not found/);
  });

  await t.step("refuses a prerelease, and a feed that fails or is none", async () => {
    await feed.publish("2.0.0-rc.1");
    await refuses(/offers "v2.0.0-rc.1", which is not a stable release/);
    await feed.publish("2.0.0", { prerelease: true });
    await refuses(/not a stable release/);
    feed.answer = () => new Response("<h1>Log in to the wifi</h1>");
    await refuses(/does not describe a release/);
    feed.answer = () => new Response("", { status: 403 });
    const { error: _, ...rest } = await refuses(/answered 403/, "--check");
    assert.deepEqual(rest, { current_version: "1.9.0", update_available: false });
  });

  await t.step("has cosign, when there is one, verify who signed the checksums", async () => {
    await feed.publish("1.10.0");
    await refuses(/cosign is not on PATH/, "--require-signature");
    const script = `#!/bin/sh
      printf '%s\\n' "$@" > "$SCRATCH/cosign"
      read -r signature < "\${2#*=}"
      [ "$signature" = genuine ] || { echo invalid signature >&2; exit 1; }`;
    writeFile(`${tools}/cosign`, script, 0o755);
    await refuses(/cannot get checksums.txt.sig/);
    writeFile(`${feed.assets}/checksums.txt.pem`, "certificate\n");
    writeFile(`${feed.assets}/checksums.txt.sig`, "forged\n");
    await refuses(/cosign did not verify checksums.txt: invalid signature/);

    writeFile(`${feed.assets}/checksums.txt.sig`, "genuine\n");
    const { code, json, stderr } = await update(install("signed"), "--require-signature");
    assert.deepEqual([code, json.signature_verified, stderr], [0, true, ""]);
    const signer = `${feed.repository}/.github/workflows/release.yml@refs/tags/v1.10.0`;
    const args = Deno.readTextFileSync(`${user.scratch}/cosign`).split("\n");
    assert.ok(args.includes(`--certificate-identity=${signer}`), args.join(" "));
  });

  await t.step("as a daemon, asks only when told to, and keeps its last answer", async () => {
    await feed.publish("1.10.0");
    const vincent = async (...args) => assert.equal((await run(built, args)).code, 0);
    await vincent("daemon", "start");
    const { port } = JSON.parse(Deno.readTextFileSync(`${user.dataDir}/daemon.json`));
    const token = Deno.readTextFileSync(`${user.dataDir}/token`).trim();
    const status = async (wanted = () => true) => {
      const headers = { authorization: `Bearer ${token}` };
      const answer = await (await fetch(`http://127.0.0.1:${port}/v1/update`, { headers })).json();
      assertMatchesContract("GET", "/v1/update", answer);
      return wanted(answer) && answer;
    };
    assert.deepEqual(await status(), {
      enabled: false,
      current_version: "1.9.0",
      latest_version: "",
      update_available: false,
      published_at: null,
      checked_at: null,
    });
    await vincent("config", "set", "debug", "true");
    assert.deepEqual(feed.requests, []);

    await vincent("config", "set", "update.check", "true");
    const known = await until("a check", () => status(({ checked_at }) => checked_at));
    const { checked_at: _, ...told } = known;
    assert.deepEqual(told, { ...news, enabled: true, published_at: "2026-03-04T05:06:07Z" });
    await vincent("config", "set", "debug", "false");
    assert.equal(feed.requests.length, 1);

    feed.answer = () => new Response("", { status: 500 });
    await vincent("config", "set", "update.poll_interval", "50ms");
    const { error, ...kept } = await until("a failure", () => status(({ error }) => error));
    assert.match(error, /answered 500/);
    assert.deepEqual(kept, known);

    await feed.publish("1.11.0");
    await until("news", () => status((now) => now.latest_version === "1.11.0" && !now.error));
    await vincent("config", "set", "update.poll_interval", "0");
    assert.equal((await status()).enabled, false);
    await vincent("daemon", "stop");
  });
});
