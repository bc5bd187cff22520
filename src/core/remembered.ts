/**
 * Memoises a function by its first argument, for as long as that object lives. Further arguments must follow from the
 * first.
 */
export function remembered<Key extends object, Rest extends unknown[], Fact>(
  workOut: (key: Key, ...rest: Rest) => Fact,
): (key: Key, ...rest: Rest) => Fact {
  const facts = new WeakMap<Key, Fact>();
  return (key, ...rest) => {
    if (!facts.has(key)) facts.set(key, workOut(key, ...rest));
    return facts.get(key) as Fact;
  };
}

/** The map's value for a key, which is made and kept if there is none. */
export function getOrMake<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}
