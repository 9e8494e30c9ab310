import assert from "node:assert/strict";
import { readProjectFile } from "../../src/config/project-file.ts";
import { reservePorts } from "../../src/workspaces/ready/ports.ts";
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

Deno.test("a project file's mistakes are named with their line and fix", () => {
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
  const times = { created_at: 1, updated_at: 1 };
  const { id: project_id } = store.projects.insert({
    name: "p",
    path: "/p",
    default_branch: "main",
    ...times,
  });
  const names = { project_id, title: "t", agent: "a", model: "", effort: "", state: "idle" };
  const { id: chat_id } = store.chats.insert({ ...names, ...times });
  const live = (folder, port) => {
    writeFile(`${scratch.path}/${folder}`, "");
    const made = { kind: "chat", state: "made", branch: "b", base_branch: "main" };
    return store.workspaces.insert({ ...made, project_id, chat_id, folder, port });
  };
  const portOf = (workspace) => {
    reservePorts(store, workspace);
    return store.workspaces.get(workspace.id).port;
  };
  const [busyOne, goneOne] = [live("busy"), live("gone")];
  const [busy, gone] = [busyOne, goneOne].map(portOf);
  assert.equal(portOf(busyOne), busy);
  store.transaction(() => {
    for (let port = 20_000; port < 32_000; port += 10) {
      if (port !== busy && port !== gone) live(String(port), port);
    }
  });
  store.workspaces.delete(busyOne.id);
  using _server = Deno.listen({ hostname: "127.0.0.1", port: busy + 9 });
  assert.throws(() => portOf(live("new")), /no 10 ports in a row are free/);
  Deno.removeSync(goneOne.path);
  assert.equal(portOf(live("newer")), gone);
});
