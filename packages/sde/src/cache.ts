/** Remembers the most recently used values. Kernels kept here keep their compiled code. */
export function structureCache<Value>(capacity = 64): (key: string, build: () => Value) => Value {
  const entries = new Map<string, Value>();
  return (key, build) => {
    const value = entries.get(key) ?? build();
    entries.delete(key);
    entries.set(key, value);
    if (entries.size > capacity) entries.delete(entries.keys().next().value!);
    return value;
  };
}
