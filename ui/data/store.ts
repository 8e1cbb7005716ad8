import { useLayoutEffect, useState } from "preact/hooks";

/** A value shared by the whole app. Components that `useStore` it follow its changes. */
export class Store<Value> {
  readonly #listeners = new Set<(value: Value) => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  subscribe(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    setSeen(store.value);
    return store.subscribe(setSeen);
  }, [store]);
  return store.value;
}
