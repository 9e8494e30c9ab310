import assert from "node:assert/strict";
import { readProjectFile } from "../../src/config/project-file.ts";
import { portFor } from "../../src/shipping/ready/ports.ts";
import { Store } from "../../src/store/store.ts";
import { scratchDir } from "../kit/files.ts";
import { Installation, writeFile } from "../kit/installation.ts";

function read(text, name = "project.yaml") {
  using checkout = scratchDir();
  writeFile(`${checkout.path}/.vincent/${name}`, text);
  return readProjectFile(checkout.path);
}

Deno.test("a project file gives its commands as written, and leaves out the empty", () => {
  const text =
    'setup: |\r\n  npm ci\r\n  make\r\nteardown: ""\r\ncheck: true\r\ntimeout: 1m30s\r\n';
  assert.deepEqual(read(text), { setup: "npm ci\nmake", check: "true", timeout: 90_000 });
  assert.deepEqual(read("# Nothing yet\n"), {});
  assert.equal(read("setup: make", "other.yaml"), undefined);
});

Deno.test("a project file's mistakes are named with their line and mend", () => {
  const cases = [
    ["check: x\nsetup:\n  - npm ci\n", /yaml:3: setup must be one shell command, not a list; join/],
    [
      "timeout: 0\nports: 3\n",
      /yaml:1: timeout must be .*\n.*yaml:2: unknown key "ports"; the keys/,
    ],
    ["setup: npm\u00a0ci\n", /yaml:1: setup holds a no-break space/],
    ["npm ci\n", /yaml:1: the file must be a map/],
    ["setup: a\nsetup: b\n", /yaml:2: /],
  ];
  for (const [text, message] of cases) assert.throws(() => read(text), message);
  assert.throws(() => read("setup: make", "project.yml"), /rename it to project\.yaml/);
});

Deno.test("workflow init prefers the project's check to the manifest's", async () => {
  const files = { "Cargo.toml": "", ".vincent/project.yaml": "check: just verify\n" };
  await using app = new Installation({ files });
  const { stdout } = await app.cli(["workflow", "init", "mine", "--from", "feature-pr"]);
  assert.match(stdout, /check: just verify \(from \.vincent\/project\.yaml\)/);
  assert.match(Deno.readTextFileSync(stdout.split("\n")[0]), /check: just verify/);
});

Deno.test("ports are a worktree's own, and never ones in use", () => {
  using scratch = scratchDir();
  using store = new Store(`${scratch.path}/db`);
  const live = (name) => writeFile(`${scratch.path}/${name}`, "");
  const [busy, gone] = ["busy", "gone"].map((name) => portFor(store, live(name)));
  assert.equal(portFor(store, live("busy")), busy);
  store.transaction(() => {
    for (let first = 20_000; first < 32_000; first += 10) {
      if (first !== busy && first !== gone) store.ports.give({ first, worktree: live(first) });
    }
  });
  store.ports.release(live("busy"));
  using _server = Deno.listen({ hostname: "127.0.0.1", port: busy + 9 });
  assert.throws(() => portFor(store, live("new")), /no 10 ports in a row are free/);
  Deno.removeSync(`${scratch.path}/gone`);
  assert.equal(portFor(store, live("new")), gone);
});
