import { messageOf } from "../base/errors.ts";
import { BUILD, isNewer, parseVersion } from "../base/version.ts";
import { type Channel, channelOf, upgradeCommand } from "../maintenance/update/channel.ts";
import { latestRelease, type Release } from "../maintenance/update/feed.ts";
import { installRelease } from "../maintenance/update/install.ts";
import { installedExecutable } from "../process/self.ts";
import { EXIT, keepOnly } from "./command.ts";
import { type JsonOption, printJson, printResult, warn } from "./output/messages.ts";
import { stderr } from "../display/terminal.ts";

const NOT_INSTALLED = 2;

export interface UpdateOptions extends JsonOption {
  check?: boolean;
  dryRun?: boolean;
  requireSignature?: boolean;
}

interface Outcome {
  code: number;
  json?: object;
  lines: string[];
}

export async function runUpdate(options: UpdateOptions): Promise<number> {
  if (options.check || options.dryRun) keepOnly(["net"]);
  const known = { current_version: BUILD.version, update_available: false };
  try {
    const release = await latestRelease();
    const available = isNewer(release.version, BUILD.version);
    Object.assign(known, {
      latest_version: release.version,
      update_available: available,
      release_url: release.url,
    });
    const path = installedExecutable();
    const channel = channelOf(path);
    Object.assign(
      known,
      options.check ? { published_at: release.publishedAt } : { swapped: false, channel },
    );
    const { code, json, lines } = available
      ? await actOn(release, channel, path, options)
      : { code: EXIT.ok, json: {}, lines: [upToDate(release)] };
    printResult(options, { ...known, ...json }, ...lines);
    return code;
  } catch (error) {
    if (options.json) printJson({ ...known, error: messageOf(error) });
    throw error;
  }
}

function upToDate({ version }: Release): string {
  return parseVersion(BUILD.version)
    ? `vincent ${BUILD.version} is up to date`
    : `This is a development build, which is never updated. The latest release is ${version}.`;
}

async function actOn(
  release: Release,
  channel: Channel,
  path: string | undefined,
  options: UpdateOptions,
): Promise<Outcome> {
  const news = `vincent ${release.version} is available (this is ${BUILD.version}): ${release.url}`;
  const ours = channel === "self" && path !== undefined;
  const command = ours ? "vincent update" : upgradeCommand(channel, release.repository);
  const how = command
    ? `Install it with: ${command}`
    : "Install it the way you installed this one.";
  if (options.check) return { code: NOT_INSTALLED, lines: [news, how] };
  if (!ours) {
    return { code: NOT_INSTALLED, json: { upgrade_command: command ?? "" }, lines: [news, how] };
  }
  if (options.dryRun) return { code: EXIT.ok, lines: [news, `It would replace ${path}`] };
  return await replace(release, path, options);
}

async function replace(release: Release, path: string, options: UpdateOptions): Promise<Outcome> {
  stderr.transient(`Downloading vincent ${release.version}…`);
  const { signatureVerified } = await installRelease(release, path, options);
  if (!signatureVerified) {
    warn("the checksum matches, but the signature is unverified: cosign is not on PATH");
  }
  return {
    code: EXIT.ok,
    json: { swapped: true, path, signature_verified: signatureVerified },
    lines: [
      `Updated ${path} from ${BUILD.version} to ${release.version}`,
      "A running daemon stays on the old version until: vincent daemon restart",
    ],
  };
}
