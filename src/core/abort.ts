/**
 * Gives the result of `work`, or rejects with the signal's reason as soon as the signal is aborted. For work that may
 * never return.
 */
export function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).then(() => signal.removeEventListener("abort", abort));
  });
}
