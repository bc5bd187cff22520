import type { Clock } from "./clock.ts";

/**
 * Wakes one sleeping task. A wake-up that comes while the task is not asleep is kept for its next sleep, so none is
 * missed.
 */
export class Doorbell {
  #hasRung = false;
  #wake: (() => void) | undefined;

  get hasRung(): boolean {
    return this.#hasRung;
  }

  ring(): void {
    this.#hasRung = true;
    this.#wake?.();
  }

  /** Resolves with true if the sleep was ended by a wake-up, and with false if the time ran out. */
  async sleep(clock: Clock, atMostMs: number): Promise<boolean> {
    if (!this.#hasRung) {
      await new Promise<void>((resolve) => {
        const cancel = clock.after(atMostMs, resolve);
        this.#wake = () => {
          cancel();
          resolve();
        };
      });
    }
    const hasRung = this.#hasRung;
    this.#hasRung = false;
    this.#wake = undefined;
    return hasRung;
  }
}
