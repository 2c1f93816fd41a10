const CAPACITY = 1024;

/** A cache that drops its oldest item when it is full. */
export class Recent<Value> {
  private readonly items = new Map<string, Value>();

  get(key: string, make: () => Value): Value {
    if (this.items.has(key)) return this.items.get(key) as Value;
    const value = make();
    if (this.items.size === CAPACITY) this.items.delete(this.items.keys().next().value as string);
    this.items.set(key, value);
    return value;
  }
}
