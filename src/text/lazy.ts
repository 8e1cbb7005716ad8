/** A value that is built on first use. The hook is a new process for every call, and most calls need few. */
export function lazy<Value extends object>(build: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= build();
    return value;
  };
}
