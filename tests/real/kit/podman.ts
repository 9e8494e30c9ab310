import assert from "node:assert/strict";
import { dirname } from "node:path";
import { writeFile } from "../../kit/installation.ts";
import { REQUIRE_CONFINEMENT } from "./confined.ts";

export const IMAGE = "localhost/vincent-test";

/** Claude's protocol, in what busybox has. It runs its prompt as shell text. */
const CLAUDE = String.raw`#!/bin/sh
[ "$1" = --version ] && echo "2.1.358 (Claude Code)" && exit
read -r message
sh -c "$(echo "$message" | sed 's/.*RUN(\(.*\))RUN.*/\1/')" >&2
echo '{"type":"result","subtype":"success","result":"Done","total_cost_usd":0.5,"session_id":"s"}'
`;

/** Argument: a tool call's params. */
const CALL_TOOL = String.raw`#!/bin/sh
wget -qO- --header "Authorization: Bearer $VINCENT_MCP_TOKEN" \
  --header "Content-Type: application/json" --header "Accept: application/json, text/event-stream" \
  --post-data "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":$(cat "$1")}" \
  "$VINCENT_MCP_URL"
`;

function run(program, ...args) {
  const { success, stdout, stderr } = new Deno.Command(program, { args }).outputSync();
  assert.ok(success, `${program} ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout).trim();
}

const locate = (program) => run("sh", "-c", 'command -v "$0"', program);

/**
 * A podman with storage and settings of its own, and one image: busybox, git and an agent. As the
 * real root it would change the machine's cgroups, mounts and firewall, so every call is guarded.
 */
export function startPodman({ subnet = "10.88.0.0/16" } = {}) {
  run("sh", "-c", REQUIRE_CONFINEMENT);
  const root = Deno.makeTempDirSync({ prefix: "vincent-podman-" });
  writeFile(
    `${root}/containers.conf`,
    `[containers]
cgroups = "disabled"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "crun"
cgroup_manager = "cgroupfs"
events_logger = "none"
tmp_dir = "${root}/tmp"
[network]
network_config_dir = "${root}/networks"
default_subnet = "${subnet}"
`,
  );
  const program = writeFile(
    `${root}/podman`,
    `#!/bin/sh
${REQUIRE_CONFINEMENT}
[ "$1" = pull ] && echo "tests pull nothing" >&2 && exit 125
export HOME=${root} CONTAINERS_CONF=${root}/containers.conf PATH="$PATH:/usr/sbin:/sbin"
unset CONTAINER_HOST CONTAINER_CONNECTION
exec '${locate("podman")}' --root ${root}/root --runroot /run/podman-test --storage-driver vfs "$@"
`,
    0o755,
  );
  fillImage(`${root}/image`);
  run("tar", "-C", `${root}/image`, "-cf", `${root}/image.tar`, ".");
  run(program, "import", "--quiet", `${root}/image.tar`, IMAGE);
  return {
    program,
    run: (...args) => run(program, ...args),
    [Symbol.dispose]() {
      run(program, "rm", "--all", "--force");
      Deno.removeSync(root, { recursive: true });
    },
  };
}

function fillImage(root) {
  const [busybox, git] = [locate("busybox"), locate("git")];
  const libraries = run("ldd", git).match(/\/\S+/g).map((path) => [path, path]);
  for (const [from, to] of [[busybox, "/bin/busybox"], [git, "/bin/git"], ...libraries]) {
    Deno.mkdirSync(dirname(root + to), { recursive: true });
    Deno.copyFileSync(from, root + to);
  }
  for (const applet of run(busybox, "--list").split("\n")) {
    if (applet !== "busybox") Deno.symlinkSync("busybox", `${root}/bin/${applet}`);
  }
  writeFile(`${root}/bin/claude`, CLAUDE, 0o755);
  writeFile(`${root}/bin/call-tool`, CALL_TOOL, 0o755);
  writeFile(`${root}/etc/gitconfig`, "[user]\nname = Image\nemail = image@example.com\n");
}
