/** `Deno.test`, but that one which is slow runs only under `deno task test:slow`. */
export function testing({ isSlow }) {
  return isSlow && !Deno.env.get("VINCENT_TEST_SLOW") ? Deno.test.ignore : Deno.test;
}
