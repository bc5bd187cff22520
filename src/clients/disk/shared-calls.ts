import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Lets those who ask about the same path in one turn of the event loop share a call. It begins after all of them have
 * asked, so it covers whatever each has done before.
 */
export function sharedByPath<Result>(call: (path: string) => Promise<Result>): (path: string) => Promise<Result> {
  const notBegun = new Map<string, Promise<Result>>();
  return (path) => {
    const shared =
      notBegun.get(path) ??
      nextTurn().then(() => {
        notBegun.delete(path);
        return call(path);
      });
    notBegun.set(path, shared);
    return shared;
  };
}
