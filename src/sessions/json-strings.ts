/** Every string in a JSON value with the key that it stands under, in order, however deeply it is nested. */
export function stringsIn(value: unknown): [key: string, text: string][] {
  const strings: [string, string][] = [];
  const pending: [string, unknown][] = [["", value]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [key, child] = next;
    if (typeof child === "string") strings.push([key, child]);
    else if (typeof child === "object" && child !== null)
      for (const entry of Object.entries(child)) pending.push(entry);
  }
  return strings.reverse();
}
