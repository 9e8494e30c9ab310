import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { shellWord } from "../../src/base/text.ts";
import { writeAtomically } from "../../src/disk/write.ts";
import * as launch from "../../src/process/launch.ts";
import { ROOT } from "../deno.ts";
import { type Bundle, filesOf } from "./bundle.ts";
import launcher from "./launcher.sh" with { type: "text" };
import starter from "./start.js" with { type: "text" };
import unpacker from "./unpack.js" with { type: "text" };

const OFFSET_DIGITS = 10;
const ENTRY = "start.js";

/** Writes the bundle and the running Deno as one self-unpacking file. */
export function pack(bundle: Bundle, output: string): void {
  const files = {
    ...guardLazyImports(filesOf(bundle)),
    [ENTRY]: `${starter}await import("./${bundle.entry}");`,
    // It keeps one in the user's home from deciding what kind of module these are.
    "package.json": '{"type": "module"}',
  };
  const call = `unpack(${JSON.stringify(files)}, ${JSON.stringify(ENTRY)}, Deno.args);`;
  const app = gzipSync(unpacker + call);
  const runtime = compressedRuntime();
  const appDir = `app-${createHash("sha256").update(app).digest("hex").slice(0, 16)}`;
  const values = {
    // Named for the program, which is then what `ps` and `top` show.
    RUNTIME: `deno-${Deno.version.deno}-${Deno.build.target}/vincent`,
    APP: appDir,
    APP_LENGTH: String(app.length),
    ENTRY,
    BUNDLE_FLAGS: launch.BUNDLE_FLAGS.join(" "),
    PERMISSION_FLAGS: launch.PERMISSION_FLAGS.map(shellWord).join(" "),
    OVERRIDES: launch.shellOverrides({
      ...launch.RUNTIME_SETTINGS,
      // Deno's cache of compiled code goes when the bundle does.
      DENO_DIR: `"$_vincent_cache/${appDir}/deno"`,
      [launch.PACKED_FILE]: '"$_vincent_file"',
    }).join("\n"),
  };
  // Offsets are padded, so that the header's length does not depend on them.
  const header = (start: number) =>
    fill(launcher, {
      ...values,
      APP_START: String(start).padEnd(OFFSET_DIGITS),
      RUNTIME_START: String(start + app.length).padEnd(OFFSET_DIGITS),
    });

  using file = Deno.openSync(output, { write: true, createNew: true, mode: 0o755 });
  for (const part of [header(header(0).length + 1), app, runtime]) {
    for (let done = 0; done < part.length;) done += file.writeSync(part.subarray(done));
  }
}

/**
 * Passes each through `unpacked` of start.js. That also hides them from `deno run`, which would read
 * every module that it can foresee a need for before it starts.
 */
function guardLazyImports(files: Record<string, string>): Record<string, string> {
  const guard = (code: string) =>
    code.replace(/\bimport\(("\.\/[\w-]+-[A-Z0-9]{8}\.js")\)/g, "import(globalThis.unpacked($1))");
  return Object.fromEntries(Object.entries(files).map(([name, code]) => [name, guard(code)]));
}

function fill(template: string, values: Record<string, string>): Uint8Array {
  return new TextEncoder().encode(template.replace(/@([A-Z_]+)@/g, (_, name) => values[name]!));
}

/** Compressing takes seconds, so the result is kept between builds. */
function compressedRuntime(): Uint8Array {
  const { size } = Deno.statSync(Deno.execPath());
  const kept = join(ROOT, ".cache", `deno-${Deno.version.deno}-${Deno.build.target}-${size}.gz`);
  if (!existsSync(kept)) {
    Deno.mkdirSync(dirname(kept), { recursive: true });
    writeAtomically(kept, gzipSync(Deno.readFileSync(Deno.execPath())), 0o644);
  }
  return Deno.readFileSync(kept);
}
