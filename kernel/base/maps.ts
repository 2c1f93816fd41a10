// What `Map` has in later versions of Node, and a map that knows which of its keys was used longest ago.

/** `Map.prototype.getOrInsertComputed`. */
export function getOrInsert<Key, Value>(
  map: Pick<Map<Key, Value>, "get" | "has"> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) map.set(key, (value = make()));
  return value as Value;
}

/** `Map.groupBy`. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrInsert(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** Its keys are in order of their last use. When it is full, the least recently used makes room. */
export class LruMap<Key, Value> extends Map<Key, Value> {
  constructor(readonly capacity = Infinity) {
    super();
  }

  override get(key: Key): Value | undefined {
    const value = super.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  override set(key: Key, value: Value): this {
    if (!this.delete(key) && this.size === this.capacity) this.delete(this.keys().next().value as Key);
    return super.set(key, value);
  }
}
