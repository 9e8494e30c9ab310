/** Tells an error that waiting may cure, in the words of the CLIs and of their HTTP libraries. */

const STATUS = /(?:^|status:? |API Error: )(\d{3})\b/;
const OVERLOAD = /\boverloaded|high demand|at capacity/i;
const CONNECTION =
  /connection (error|failed|dropped|refused|reset|closed|lost)|unable to connect|stream disconnected|error sending request|fetch failed|socket hang up|request timed out|^terminated$/i;
const NETWORK_CODE = /\b(ECONNRESET|ECONNREFUSED|ETIMEDOUT|ENETUNREACH|ENOTFOUND|EAI_AGAIN)\b/;
/** These come as a 429 or as a broken stream too, but last. */
const LASTING = /quota|billing|credit|content_filter/i;

export function isOutageStatus(status: unknown): boolean {
  return status === 408 || status === 429 ||
    (typeof status === "number" && status >= 500 && status < 600);
}

/** `error` must be the CLI's own, and never what its model or a tool wrote. */
export function tellsOfOutage(error: string): boolean {
  if (LASTING.test(error)) return false;
  const status = error.match(STATUS)?.[1];
  if (status) return isOutageStatus(Number(status));
  return [OVERLOAD, CONNECTION, NETWORK_CODE].some((words) => words.test(error));
}
