import assert from "node:assert/strict";
import { which } from "../../src/process/which.ts";
import { launchAgent, scheduledTask, systemdUnit } from "../../src/service/definitions.ts";
import { serviceManager } from "../../src/service/service.ts";
import { lines, output, refusal } from "../cli/expect.ts";
import { exists, scratchDir } from "../kit/files.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { launch } from "../kit/program.ts";
import { standIns } from "./stand-ins.ts";

const AWKWARD = {
  program: ["/opt/my 100%/$bin/vincent", "--a=$HOME"],
  dirs: { config: '/a "b" & <c>', data: "/d\\e/@COMMAND@/$&" },
  searchPath: "/%h/bin:/x\ny",
};

const SYSTEMCTL = `case $2 in
  enable) echo > "$DIR/active" ;;
  disable) : > "$DIR/active" ;;
  is-active) [ -s "$DIR/active" ] ;;
esac`;

const LAUNCHCTL = `case $1 in
  bootstrap) echo > "$DIR/loaded" ;;
  bootout) [ -s "$DIR/loaded" ] && : > "$DIR/loaded" ;;
  print) [ -s "$DIR/loaded" ] && printf 'job = {\\n\\tstate = running\\n}' ;;
esac`;

const SCHTASKS = `case $1 in
  /Create) ${which("cp", Deno.env.toObject())} "$5" "$DIR/task" ;;
  /Query) [ -s "$DIR/task" ] ;;
  /Run) echo > "$DIR/running" ;;
  /Delete) : > "$DIR/task" ;;
esac`;

/** Another system's manager, with only stand-ins to call. */
function managerOn(os, root, programs) {
  const tools = standIns(root, programs);
  const running = `${tools.dir}/running`;
  const manager = serviceManager(os, {
    home: root,
    uid: 501,
    env: { PATH: tools.dir, USERDOMAIN: "HOME", USERNAME: "zoë" },
    daemon: { isRunning: () => exists(running), stop: () => Deno.remove(running) },
    warn: assert.fail,
  });
  const actions = () => tools.calls().filter((call) => !/ (print|\/Query) /.test(call));
  return { manager, tools, actions };
}

Deno.test("a unit quotes its words and doubles what systemd would expand", () => {
  assert.deepEqual(systemdUnit(AWKWARD).match(/^(ExecStart|Environment)=.*/gm), [
    'ExecStart="/opt/my 100%%/$bin/vincent" "--a=$$HOME" daemon',
    String.raw`Environment="VINCENT_CONFIG_DIR=/a \"b\" & <c>"`,
    String.raw`Environment="VINCENT_DATA_DIR=/d\\e/@COMMAND@/$&"`,
    String.raw`Environment="PATH=/%%h/bin:/x\ny"`,
  ]);
  assert.throws(() => systemdUnit({ ...AWKWARD, program: ["/o'neil/vincent"] }), /has a quote/);
});

Deno.test("a property list escapes its strings", () => {
  assert.deepEqual(launchAgent(AWKWARD).match(/(?<=<string>)[^<]*/g), [
    "dev.vincent.daemon",
    ...AWKWARD.program,
    "daemon",
    '/a "b" &amp; &lt;c&gt;',
    "/d\\e/@COMMAND@/$&amp;",
    AWKWARD.searchPath,
    "Interactive",
  ]);
});

Deno.test("a service has the time to stop, enough open files and a normal priority", () => {
  const integers = launchAgent(AWKWARD).matchAll(/<key>(\w+)<\/key>\s*<integer>(\d+)/g);
  assert.deepEqual([...integers].map(([, key, value]) => `${key} ${value}`), [
    "ExitTimeOut 45",
    "NumberOfFiles 10240",
  ]);
  assert.match(systemdUnit(AWKWARD), /^LimitNOFILE=10240:/m);
  assert.match(scheduledTask(AWKWARD, "me"), /<Priority>4<\/Priority>/);
});

Deno.test("a scheduled task quotes a directory that ends in a backslash", () => {
  const dirs = { config: "C:\\R&D\\my config", data: "D:\\" };
  const task = scheduledTask({ program: ["C:\\Program Files\\vincent.exe"], dirs }, "A&B\\me");
  assert.deepEqual(task.match(/(?<=<(UserId|Command|Arguments)>)[^<]*/g), [
    "A&amp;B\\me",
    "A&amp;B\\me",
    String.raw`"C:\Program Files\vincent.exe"`,
    String.raw`daemon --hide-console --config-dir "C:\R&amp;D\my config" --data-dir "D:\\"`,
  ]);
});

Deno.test("service with systemd", { ignore: Deno.build.os !== "linux" }, async (t) => {
  await using app = new Installation();
  const tools = standIns(app.root, { systemctl: SYSTEMCTL, loginctl: "" });
  app.env.PATH = tools.dir;
  const unit = `${app.home}/.config/systemd/user/vincent.service`;
  const actions = () => tools.calls().filter((call) => !call.includes("is-active"));
  const enabling = [
    "systemctl --user daemon-reload",
    "systemctl --user enable --now vincent.service",
    "loginctl enable-linger",
  ];

  await t.step("install writes a unit whose command is this program", async () => {
    assert.equal(
      await output(app, ["service", "install"]),
      lines(
        "service installed (running)",
        "  name  vincent.service",
        `  unit  ${unit}`,
        "  kind  systemd user unit",
      ),
    );
    assert.deepEqual(actions(), enabling);
    assert.equal(Deno.statSync(unit).mode & 0o777, 0o644);
    const text = Deno.readTextFileSync(unit);
    assert.ok(text.includes(`\nEnvironment="VINCENT_DATA_DIR=${app.dataDir}"\n`));
    const program = text.match(/^ExecStart=(.*) daemon$/m)[1].match(/".*?"/g).map((w) =>
      JSON.parse(w)
    );
    assert.match(
      (await launch([...program, "version"], { env: app.env }).exited).stdout,
      /^vincent/,
    );
  });

  await t.step("again, it restarts the service only if something changed", async () => {
    await output(app, ["service", "install"]);
    assert.deepEqual(actions(), enabling);
    tools.add("loginctl", "echo 'Access denied' >&2; exit 1");
    const { code, stderr } = await app.cli(["service", "install"], {
      env: { PATH: `${tools.dir}:/new` },
    });
    assert.deepEqual(
      actions(),
      enabling.toSpliced(2, 0, "systemctl --user restart vincent.service"),
    );
    assert.equal(code, 0);
    assert.match(stderr, /^warning: .*Access denied.*loginctl enable-linger/);
  });

  await t.step("status tells a stopped one, and uninstall can be repeated", async () => {
    writeFile(`${tools.dir}/active`, "");
    assert.deepEqual(await app.json(["service", "status"]), {
      Installed: true,
      Running: false,
      Name: "vincent.service",
      Unit: unit,
      Detail: "systemd user unit",
    });
    for (const _ of [1, 2]) {
      assert.equal(await output(app, ["service", "uninstall"]), lines("service uninstalled"));
    }
    assert.deepEqual(actions(), ["systemctl --user disable --now vincent.service", enabling[0]]);
    assert.equal(await output(app, ["service", "status"]), "no vincent service is installed\n");
  });

  await t.step("an install that fails leaves no unit", async () => {
    tools.add("systemctl", "echo 'Failed to connect to bus: No medium found' >&2; exit 1");
    assert.match(await refusal(app, ["service", "install"]), /No medium.*vincent daemon start/s);
    writeFile(`${app.configDir}/config.yaml`, "log_level: loud\n");
    assert.match(await refusal(app, ["service", "install"]), /config.yaml:1: log_level/);
    assert.ok(!exists(unit));
  });
});

Deno.test("launchd is given the agent in the user's own domain", async () => {
  using scratch = scratchDir();
  const { manager, actions } = managerOn("darwin", scratch.path, { launchctl: LAUNCHCTL });
  const file = `${scratch.path}/Library/LaunchAgents/dev.vincent.daemon.plist`;
  const bootout = "launchctl bootout gui/501/dev.vincent.daemon";
  for (const _ of [1, 2]) {
    await manager.install(AWKWARD);
    assert.deepEqual(actions(), [
      bootout,
      `launchctl bootstrap gui/501 ${file}`,
      "launchctl kickstart gui/501/dev.vincent.daemon",
    ]);
  }
  assert.equal(Deno.readTextFileSync(file), launchAgent(AWKWARD));
  assert.equal((await manager.status()).Running, true);
  await manager.uninstall();
  assert.deepEqual([actions(), (await manager.status()).Installed], [[bootout], false]);
});

Deno.test("Task Scheduler is given UTF-16, and runs the task unless a daemon is up", async () => {
  using scratch = scratchDir();
  const { manager, tools, actions } = managerOn("windows", scratch.path, { schtasks: SCHTASKS });
  await manager.install(AWKWARD);
  assert.match(
    actions().join("\n"),
    /^schtasks \/Create .*\/XML \S+ \/F\nschtasks \/Run \/TN vincent$/,
  );
  const bytes = Deno.readFileSync(`${tools.dir}/task`);
  assert.deepEqual([...bytes.subarray(0, 2)], [0xff, 0xfe]);
  assert.equal(new TextDecoder("utf-16le").decode(bytes), scheduledTask(AWKWARD, "HOME\\zoë"));
  await manager.install(AWKWARD);
  assert.deepEqual([actions().length, (await manager.status()).Running], [1, true]);

  await manager.uninstall();
  assert.deepEqual(actions(), ["schtasks /End /TN vincent", "schtasks /Delete /TN vincent /F"]);
  assert.ok(!exists(`${tools.dir}/running`) && !(await manager.status()).Installed);

  tools.add("schtasks", "echo 'ERROR: Access is denied.' >&2; exit 1");
  await assert.rejects(manager.uninstall(), { hint: /belongs to Administrators/ });
});

Deno.test("a system with no known service manager is refused", () => {
  assert.throws(() => serviceManager("freebsd", {}), /no service manager on freebsd/);
});
