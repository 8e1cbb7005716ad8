import { useEffect, useState } from "preact/hooks";

const TYPING_PAUSE_MS = 250;

/** `value`, once it has stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}
