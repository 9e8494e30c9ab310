/** Keeps the daemon busy with stories until the user leaves, and remembers how each ended. */
export class Agenda {
  /** By promise: how many of its stories are `open`, how many `ended`, their `faults`, and those yet `untold`. */
  #tallies = new Map();

  constructor(user, random) {
    this.user = user;
    this.random = random;
    for (const { atOnce, promises } of user.stage.tracks) {
      const cards = Object.entries(promises).flatMap(([promise, stories]) => {
        const tally = { open: 0, ended: 0, faults: [], untold: new Set(stories) };
        this.#tallies.set(promise, tally);
        return stories.map((story) => ({ promise, story, tally }));
      });
      const deck = random.deal(cards);
      for (let i = 0; i < atOnce; i++) this.#play(deck);
    }
  }

  get isFinished() {
    return this.#tallies.values().every(({ open }) => open === 0);
  }

  /** `[name, faults]` of each promise. A short run does not get to them all, and leaves those out. */
  verdicts() {
    const stuck = `never ended; the user still waits for ${this.user.awaited.join(", ")}`;
    return [...this.#tallies].filter(([, { open, ended }]) => open + ended > 0).map((
      [promise, { open, ended, faults }],
    ) => [`${promise} (${open + ended})`, open > 0 ? [stuck, ...faults] : faults]);
  }

  /** The promises of which some story never ran. */
  missed() {
    return [...this.#tallies].filter(([, { untold }]) => untold.size > 0).map(([name]) => name);
  }

  async #play(deck) {
    while (!this.user.isLeaving) {
      const { promise, story, tally } = deck.next().value;
      tally.open++;
      tally.untold.delete(story);
      await story(this.user, this.random).catch((error) => {
        console.log(`Broken: ${promise}\n${error.stack}`);
        tally.faults.push(error.message);
      });
      tally.open--;
      tally.ended++;
    }
  }
}
