import assert from "node:assert/strict";
import {
  blueprintFor,
  containerEnvironment,
  isOwnedBy,
} from "../../src/workspaces/place/blueprint.ts";
import { StepMcp } from "../../src/runs/mcp/endpoints.ts";
import { containerRefusal, containerSettings } from "../../src/engine/tasks/container.ts";
import { createArgs, execArgs } from "../../src/process/container/argv.ts";
import { setupFor } from "../../src/process/container/setup.ts";
import { agent, command } from "../kit/steps.ts";

const SETTINGS = {
  image: "dev",
  runtime: "docker",
  mount_agent_config: true,
  network: true,
  extra_mounts: ["/a:/b:ro"],
};
const OWNER = { taskId: 7, dataDir: "/data" };
const overriding = (container) => ({ defaults: { container } });

Deno.test("a workflow overrides the container settings key by key", () => {
  const settle = (...blocks) => containerSettings(SETTINGS, blocks.map(overriding));
  assert.deepEqual(settle({ extra_mounts: [], network: false }), {
    ...SETTINGS,
    extra_mounts: [],
    network: false,
  });
  assert.equal(settle({ image: " " }), undefined);
  assert.equal(settle({ image: "task" }, undefined).image, "task");
  assert.equal(settle({ image: "task" }, { image: "round" }).image, "round");
});

Deno.test("what a container could not run is refused", () => {
  const refusal = (steps, settings, facts) =>
    containerRefusal({ steps }, { ...SETTINGS, ...settings }, {
      os: "linux",
      wireSteps: true,
      ...facts,
    });
  const nested = [{ id: "f", type: "fan_out", lanes: [{ id: "l", steps: [agent("a", "x")] }] }];
  assert.equal(refusal(nested), undefined);
  assert.match(refusal(nested, {}, { os: "windows" }), /Windows/);
  assert.match(refusal(nested, { network: false }), /container\.network.*mcp\.wire_steps/);
  assert.equal(refusal(nested, { network: false }, { wireSteps: false }), undefined);
  assert.equal(refusal([command("c", "x", { shell: "sh" })], { network: false }), undefined);
  assert.match(refusal([command("c", "x", { shell: "cmd" })]), /step "c" asks for cmd/);
});

Deno.test("a container mounts real paths, and only the logins that exist", () => {
  const real = { "/repo": "/repo", "/link/7": "/disk/7", "/me/.codex": "/dotfiles/codex" };
  const create = (settings) => {
    const checkout = { project: "/repo", work: "/link/7", gitDir: "/repo/.git/worktrees/7" };
    const order = { name: "vincent-task-7", owner: OWNER, checkout };
    const host = { home: "/me", realPath: (path) => real[path] };
    const blueprint = blueprintFor(order, { ...SETTINGS, ...settings }, host);
    return createArgs(blueprint, setupFor({}, "501:20")).slice(0, -1).join(" ");
  };
  assert.equal(
    create(),
    "run --detach --name vincent-task-7 --label com.vincent.task=7 --label com.vincent.data=/data " +
      "--user 501:20 --add-host=host.docker.internal:host-gateway " +
      "--tmpfs /vincent-run:rw,exec,mode=1777 --tmpfs /vincent-home:rw,exec,mode=1777 " +
      "--volume /repo:/repo --volume /disk/7:/disk/7 --volume /disk/7:/link/7 " +
      "--volume /repo/.git/worktrees:/repo/.git/worktrees:ro " +
      "--volume /repo/.git/worktrees/7:/repo/.git/worktrees/7 " +
      "--volume /dotfiles/codex:/vincent-home/.codex --volume /a:/b:ro --entrypoint /bin/sh dev -c",
  );
  const closed = create({ network: false, mount_agent_config: false });
  assert.match(closed, /--network none/);
  assert.doesNotMatch(closed, /add-host|vincent-home/);
});

Deno.test("a container's user, labels and network suit how its runtime is set up", () => {
  const bare = { name: "n", image: "i", labels: {}, tmpfs: [], binds: [], volumes: [] };
  const flags = (info, { user = "501:20", network = true } = {}) =>
    createArgs({ ...bare, network }, setupFor(info, user)).join(" ").match(
      /--name n (.*) --tmpfs/,
    )[1];
  const gateway = "--add-host=host.docker.internal:host-gateway";
  const loopback = "--add-host=host.docker.internal:10.0.2.2";
  const podman = (security, more) => ({ host: { security, ...more } });
  const rootless = (more) => podman({ rootless: true }, more);

  assert.equal(
    flags({ SecurityOptions: ["name=seccomp,profile=builtin", "name=rootless"] }),
    `--user 0:0 --env IS_SANDBOX=1 ${loopback}`,
  );
  for (const info of [{ SecurityOptions: ["name=selinux"] }, podman({ selinuxEnabled: true })]) {
    assert.equal(flags(info), `--security-opt label=disable --user 501:20 ${gateway}`);
  }
  assert.equal(
    flags(rootless()),
    `--user 501:20 ${loopback} --network slirp4netns:allow_host_loopback=true`,
  );
  assert.match(
    flags(rootless({ rootlessNetworkCmd: "pasta" })),
    /pasta:--map-gw,.*-g,10\.0\.2\.2$/,
  );
  assert.equal(flags(rootless(), { network: false }), "--user 501:20 --network none");
  // On macOS, the runtime's own machine forwards to the loopback.
  assert.equal(flags(rootless({ serviceIsRemote: true }), { user: "" }), gateway);
});

Deno.test("a container is a task's only by its labels", () => {
  const labels = { "com.vincent.task": "7", "com.vincent.data": "/data" };
  assert.ok(isOwnedBy(OWNER, labels));
  assert.ok(!isOwnedBy(OWNER, { ...labels, "com.vincent.task": "8" }));
  assert.ok(!isOwnedBy(OWNER, { ...labels, "com.vincent.data": "/elsewhere" }));
  assert.ok(!isOwnedBy(OWNER, {}));
});

Deno.test("the host's environment enters a container only by name", () => {
  const own = { HOME: "/me", KEY: "secret", OTHER: "x" };
  const env = (policy, settings) =>
    containerEnvironment({ inherit: "all", unset: [], set: {}, ...policy }, {
      ...SETTINGS,
      ...settings,
    }, own);
  assert.deepEqual(env(), { HOME: "/vincent-home" });
  assert.deepEqual(env({}, { mount_agent_config: false }), {});
  assert.deepEqual(env({ inherit: ["KEY", "HOME"] }), { HOME: "/me", KEY: "secret" });
  assert.deepEqual(env({ unset: ["HOME"] }), {});
  assert.deepEqual(env({ set: { HOME: "/h" } }), { HOME: "/h" });
});

Deno.test("values stay off the command line, except those the runtime itself would obey", () => {
  const env = {
    KEY: "secret",
    HOME: "/h",
    PATH: "/p",
    DOCKER_HOST: "d",
    LD_PRELOAD: "l",
    "A*": "",
  };
  assert.deepEqual(execArgs("id", { argv: ["tool", "a b"], cwd: "/w", env }), {
    args: [
      ...["exec", "--interactive", "--workdir", "/w", "--env", "KEY"],
      ...["HOME=/h", "PATH=/p", "DOCKER_HOST=d", "LD_PRELOAD=l", "A*="].flatMap((
        v,
      ) => ["--env", v]),
      ...["id", "tool", "a b"],
    ],
    env: { KEY: "secret" },
  });
});

Deno.test("steps behind one gateway share a listener, which closes with the last", async () => {
  const mcp = new StepMcp();
  mcp.servedBy({
    origin: "http://127.0.0.1:4242",
    fetch: () => new Response("hi"),
  });
  assert.equal(mcp.openGateway(undefined).origin, "http://host.docker.internal:4242");
  const [first, second] = [mcp.openGateway("127.0.0.1"), mcp.openGateway("127.0.0.1")];
  assert.equal(first.origin, second.origin);
  const url = first.origin.replace("host.docker.internal", "127.0.0.1");
  first[Symbol.dispose]();
  assert.equal(await (await fetch(url)).text(), "hi");
  second[Symbol.dispose]();
  await assert.rejects(fetch(url));
});
