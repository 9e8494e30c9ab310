import { MIB } from "../base/text.ts";

export const MAX_FILE_BYTES = MIB;
export const MAX_LINES = 50_000;
export const MAX_NODES = 10_000;
export const MAX_DEPTH = 100;
/** A few aliases of one long string stay under the node limit, yet could fill the memory. */
export const MAX_EXPANDED_TEXT = 4 * MIB;

export const TOO_LARGE = "the file is larger than the limit of 1 MiB; shorten or split it";
export const TOO_MANY_LINES = "the file is longer than the limit of 50,000 lines; split it";
export const TOO_MANY_NODES =
  "the file has more than 10,000 nodes once aliases are expanded, which is the limit; split it";
export const TOO_DEEP = "nesting goes deeper than the limit of 100 levels; flatten it";
export const TOO_MUCH_TEXT =
  "aliases expand to more than the limit of 4 MiB of text; repeat long values less often";
