/**
 * One process of a node, from its start to its end, and the clock that the real parts are given. Every timer, request
 * and answer reaches them through `after`, so a frozen process gets everything late, and an ended process gets nothing.
 */
export class Process {
  name;
  endedAt = Number.POSITIVE_INFINITY;
  #world;
  #frozenUntil = 0;
  #cutOffUntil = 0;

  constructor(world, name) {
    this.#world = world;
    this.name = name;
  }

  now() {
    return this.#world.clock.now();
  }

  elapsed() {
    return this.#world.clock.elapsed();
  }

  after(delayMs, callback) {
    const { clock, random } = this.#world;
    const fire = () => {
      if (!this.isAlive) return;
      // Nothing says in which order a process that wakes up hears what it missed.
      if (this.isFrozen) cancel = clock.after(this.#frozenUntil - this.elapsed() + random.between(0, 2), fire);
      else callback();
    };
    let cancel = clock.after(delayMs, fire);
    return () => cancel();
  }

  get isAlive() {
    return this.elapsed() < this.endedAt;
  }

  get isFrozen() {
    return this.elapsed() < this.#frozenUntil;
  }

  get isCutOff() {
    return this.elapsed() < this.#cutOffUntil;
  }

  freeze(forMs) {
    this.#frozenUntil = this.elapsed() + forMs;
  }

  /** Cuts the process off from the database alone: senders and targets are still in reach. */
  cutOff(forMs) {
    this.#cutOffUntil = this.elapsed() + forMs;
  }

  end() {
    this.endedAt = this.elapsed();
  }
}
