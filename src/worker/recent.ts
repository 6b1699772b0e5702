/** Remembers the last few things made, so that memory stays bounded however long the page is open. */
export class Recent<Value> {
  private readonly values = new Map<string, Promise<Value>>();

  constructor(private readonly capacity: number) {}

  /** A failure is not remembered. */
  get(key: string, make: () => Promise<Value>): Promise<Value> {
    const value = this.values.get(key) ?? make();
    this.values.delete(key);
    this.values.set(key, value);
    if (this.values.size > this.capacity) this.values.delete(this.values.keys().next().value as string);
    value.catch(() => this.values.get(key) === value && this.values.delete(key));
    return value;
  }
}
