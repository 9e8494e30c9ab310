import { createHash } from "node:crypto";

/** Choices that depend only on the seed, the purpose and how many came before. */
export function seeded(seed, purpose) {
  let drawn = 0;
  const fraction = () =>
    createHash("sha256").update(`${seed} ${purpose} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    between: (low, high) => low + fraction() * (high - low),
    pick: (choices) => choices[Math.floor(fraction() * choices.length)],
    /** Goes through all the choices again and again, each time in a new order. */
    *deal(choices) {
      for (;;) {
        const left = [...choices];
        while (left.length > 0) yield* left.splice(Math.floor(fraction() * left.length), 1);
      }
    },
  };
}
