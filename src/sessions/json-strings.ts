/** Every string in a JSON value, in order, however deeply it is nested. */
export function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") strings.push(next);
    else if (typeof next === "object" && next !== null)
      for (const child of Object.values(next)) pending.push(child);
  }
  return strings.reverse();
}
