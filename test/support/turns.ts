/** Does the work, and counts the turns of the event loop that other work could have had meanwhile. */
export async function countTurns(work) {
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
  });
  try {
    return { result: await work(), turns };
  } finally {
    clearImmediate(next);
  }
}
