import assert from "node:assert/strict";
import { shellInvocation } from "../../src/process/shell.ts";
import { parseLsof, parseNetstat } from "../../src/process/system/connection.ts";
import { parsePs } from "../../src/process/system/darwin.ts";
import { parseScan } from "../../src/process/system/linux.ts";
import { findTree } from "../../src/process/system/tree.ts";
import { parseProcessList } from "../../src/process/system/windows.ts";

Deno.test("Linux: a process's name cannot confuse the scan, and zombies are left out", () => {
  const stat = (pid, name, state) =>
    `${pid}/stat:${pid} (${name}) ${state} 7 8 8 0 -1 4194304 1 0 0 0 0 0 0 0 20 0 1 0 250 9 9\n`;
  const scan = [
    "boot btime 1000",
    stat(10, "a) Z 1 1\n(b", "S"),
    stat(11, "dead", "Z"),
    "10/environ:VINCENT_PROCESS_MARKER=m",
    "12/environ:VINCENT_PROCESS_MARKER=gone",
    "",
  ];
  assert.deepEqual(parseScan(scan.join("\0")), [
    { pid: 10, parent: 7, group: 8, identity: "250:boot", startedAt: 1_002_500, marker: "m" },
  ]);
});

Deno.test("macOS: ps rows give start times and markers", () => {
  const startedAt = Date.UTC(2026, 2, 3, 9, 5, 7);
  const rest = { identity: String(startedAt), startedAt };
  assert.deepEqual(
    parsePs([
      "    1     0     1 Ss   Tue Mar  3 09:05:07 2026     /sbin/launchd",
      "  501     1   501 S+   Tue Mar  3 09:05:07 2026     echo VINCENT_PROCESS_MARKER=arg A=b " +
      "VINCENT_PROCESS_MARKER=m HOME=/Users/a b",
      "  502   501   501 Z    Tue Mar  3 09:05:07 2026     <defunct>",
    ].join("\n")),
    [
      { pid: 1, parent: 0, group: 1, ...rest, marker: undefined },
      { pid: 501, parent: 1, group: 501, ...rest, marker: "m" },
    ],
  );
});

Deno.test("Windows: creation times are kept whole as the identity", () => {
  assert.deepEqual(parseProcessList("WARNING: slow\r\n412 4 132223104000000017\r\n"), [
    { pid: 412, parent: 4, identity: "132223104000000017", startedAt: Date.UTC(2020, 0, 1) },
  ]);
});

Deno.test("cmd is given a batch file with CRLF line ends", () => {
  assert.deepEqual(shellInvocation("cmd", "echo a\necho b", {}), {
    argv: ["cmd", "/D", "/C"],
    file: { suffix: ".cmd", text: "@echo off\r\nchcp 65001 >nul\r\necho a\r\necho b\r\n" },
  });
});

const SELF = 5;

/** Rows are `[pid, parent, group, startedAt]`; process 10 is known to be ours. */
function treeOf(...rows) {
  const table = rows.map(([pid, parent, group, startedAt = 0]) => ({
    pid,
    parent,
    group,
    startedAt,
  }));
  const { members, groups } = findTree(table, ({ pid }) => pid === 10, SELF);
  return { pids: members.map(({ pid }) => pid).sort(), groups: [...groups] };
}

Deno.test("a tree takes in children and groups, even one whose leader is gone", () => {
  assert.deepEqual(treeOf([10, 1, 9], [11, 1, 9], [12, 11, 12], [13, 1, 12], [20, 1, 20]), {
    pids: [10, 11, 12, 13],
    groups: [9, 12],
  });
});

Deno.test("a tree leaves alone a stranger's group, the daemon and the daemon's children", () => {
  assert.deepEqual(treeOf([20, 1, 20], [10, 20, 20]), { pids: [10], groups: [] });
  assert.deepEqual(treeOf([10, 1, 10], [SELF, 10, 10], [11, SELF, 11]), { pids: [10], groups: [] });
});

Deno.test("a process older than its supposed parent is the child of an earlier holder of the pid", () => {
  const rows = [[10, 1, undefined, 50], [11, 10, undefined, 60], [12, 10, undefined, 40]];
  assert.deepEqual(treeOf(...rows).pids, [10, 11]);
});

Deno.test("macOS and Windows: a connection's client is told from its server", () => {
  const connection = { client: 50001, server: 7411 };
  const lsof = "p10\nf5\nn127.0.0.1:7411->127.0.0.1:50001\np11\nf9\nn[::1]:50001->[::1]:7411\n";
  assert.deepEqual(parseLsof(lsof, connection), [11]);
  const netstat = [
    "  TCP    127.0.0.1:7411         127.0.0.1:50001        HERGESTELLT     10",
    "  TCP    127.0.0.1:50001        127.0.0.1:7411         HERGESTELLT     11",
    "  TCP    127.0.0.1:50002        127.0.0.1:7411         HERGESTELLT     12",
  ];
  assert.deepEqual(parseNetstat(netstat.join("\r\n"), connection), [11]);
});
