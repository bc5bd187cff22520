import { type Clock, sleep } from "../../core/clock.ts";
import { isStoreUnavailable } from "../../core/problem.ts";

const RETRY_MS = 250;

/**
 * Repeats a request while the store is unavailable, for a target that must record something that only this process
 * knows. Any other error is rethrown at once, and every error is once `shouldStop` gives true.
 */
export async function retryWhileStoreIsDown<Result>(
  request: () => Promise<Result>,
  clock: Clock,
  shouldStop: () => boolean,
): Promise<Result> {
  while (true) {
    try {
      return await request();
    } catch (error) {
      if (shouldStop() || !isStoreUnavailable(error)) throw error;
      await sleep(clock, RETRY_MS);
    }
  }
}
