import type { Identity, Program, Wiring } from "../adapter.ts";
import { oneLine } from "../stream/summaries.ts";

/** `[name, value]`, or nothing when the value is empty. */
export function flag(name: string, value: string | undefined): string[] {
  return value ? [name, value] : [];
}

/** Whether the agent may have all that the repository and its user have set up for it. */
export function isTrusted({ restricted, fork }: Pick<Wiring, "restricted" | "fork">): boolean {
  return !restricted && !fork;
}

/** What the program prints for `args`; throws unless it exits 0. */
export async function outputOf(program: Program, args: readonly string[]): Promise<string> {
  const { code, output } = await program.run(args);
  if (code === 0) return output;
  const said = oneLine(output);
  throw new Error(`${args.join(" ")} exited with code ${code}${said && `: ${said}`}`);
}

/** The usual way to identify a program: the first `x.y.z` that `--version` prints. */
export function byVersionFlag(tested: readonly string[]): (program: Program) => Promise<Identity> {
  return async (program) => {
    const lines = (await outputOf(program, ["--version"])).split("\n");
    const number = /\d+\.\d+\.\d+/;
    const banner = lines.find((line) => number.test(line))?.trim();
    return { version: banner?.match(number)?.[0], banner, tested };
  };
}
