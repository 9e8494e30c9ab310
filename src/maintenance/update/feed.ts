import * as z from "zod";
import { MINUTE_MS } from "../../base/duration.ts";
import { conflict, messageOf, VincentError } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import { ORIGIN, parseVersion } from "../../base/version.ts";
import { assetUrl, slugOf } from "./assets.ts";

const FEED_TIMEOUT = 30_000;
const DOWNLOAD_TIMEOUT = 30 * MINUTE_MS;

const Entry = z.object({
  tag_name: z.string(),
  draft: z.boolean().optional(),
  prerelease: z.boolean().optional(),
  published_at: z.iso.datetime({ offset: true }).nullish(),
});

export interface Release {
  repository: string;
  tag: string;
  version: string;
  /** Its page, for people. */
  url: string;
  publishedAt: string | null;
}

/** The latest stable release, by one anonymous request. */
export async function latestRelease(stop?: AbortSignal): Promise<Release> {
  const { repository } = ORIGIN;
  if (!repository) {
    throw conflict("this build has no release feed, so it cannot look for updates", {
      hint: "Update it the way you installed it. Only a build given --repository has a feed.",
    });
  }
  const signal = AbortSignal.any([AbortSignal.timeout(FEED_TIMEOUT), ...stop ? [stop] : []]);
  const { tag_name: tag, draft, prerelease, published_at } = parseEntry(
    await get("the release feed", feedUrl(repository), signal),
  );
  const version = parseVersion(tag);
  if (!version || version.prerelease.length > 0 || prerelease || draft) {
    throw conflict(`the release feed offers ${JSON.stringify(tag)}, which is not a stable release`);
  }
  return {
    repository,
    tag,
    version: version.text,
    url: `${repository}/releases/tag/${tag}`,
    publishedAt: published_at ? timestamp(Date.parse(published_at)) : null,
  };
}

/** The address comes from the build, never from the feed's answer. */
export function download(release: Release, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const url = assetUrl(release.repository, release.tag, name);
  return get(name, url, AbortSignal.timeout(DOWNLOAD_TIMEOUT));
}

function feedUrl(repository: string): string {
  const { host, origin } = new URL(repository);
  const api = host === "github.com" ? "https://api.github.com" : origin;
  return `${api}/repos/${slugOf(repository)}/releases/latest`;
}

function parseEntry(bytes: Uint8Array): z.infer<typeof Entry> {
  try {
    return Entry.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (cause) {
    throw conflict("the release feed's answer does not describe a release", {
      hint: "A proxy or a network's login page may have answered in its place",
      cause,
    });
  }
}

async function get(what: string, url: string, signal: AbortSignal) {
  try {
    const response = await fetch(url, { signal, headers: { "user-agent": "vincent" } });
    if (response.ok) return await response.bytes();
    await response.body?.cancel();
    throw conflict(`cannot get ${what}: ${url} answered ${response.status}`, {
      hint: response.status === 404 ? "It has not been published" : "Try again later",
    });
  } catch (cause) {
    if (cause instanceof VincentError) throw cause;
    const reason = messageOf(cause instanceof Error && cause.cause || cause);
    throw conflict(`cannot get ${what}: ${reason}`, { hint: "Check your connection", cause });
  }
}
