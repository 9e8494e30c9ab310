import { invalid } from "../base/errors.ts";
import { KIB } from "../base/text.ts";
import type { Dirs } from "../config/dirs.ts";
import { readRunToken } from "../config/presence.ts";
import { ENVIRONMENT_HEADER, type SentEnvironment } from "../contract/routes.ts";
import { unlessNotFound } from "../disk/absent.ts";
import { userEnvironment } from "../process/self.ts";

/** The daemon's server takes 64 KiB of headers. */
const MAX_BYTES = 60 * KIB;

/** Tells the daemon our environment, for work that we start. An agent's has its task's instead. */
export async function environmentHeaders(
  dirs: Dirs,
  session: boolean,
): Promise<Record<string, string>> {
  if (readRunToken(dirs) !== undefined) return {};
  const variables = userEnvironment();
  const sent: SentEnvironment = { variables, directory: unlessNotFound(() => Deno.cwd()), session };
  const packed = new Blob([JSON.stringify(sent)]).stream()
    .pipeThrough(new CompressionStream("gzip"));
  const text = (await new Response(packed).bytes()).toBase64();
  if (text.length <= MAX_BYTES) return { [ENVIRONMENT_HEADER]: text };
  const [largest] = Object.entries(variables).sort(([, a], [, b]) => b.length - a.length)[0]!;
  throw invalid("your environment is too large to hand to the daemon: over 60 KiB, compressed", {
    hint: `Unset its largest variable, ${largest}, or give that under environment.set.`,
  });
}
