/** A longer expansion keeps its first and last items. */
const MAX_RANGE = 64;
export const MAX_ALTERNATIVES = 1024;

/** What `{a,b}` and `{1..3}` expand to; undefined when that is more than we follow. */
export function expandBraces(text: string): string[] | undefined {
  const done: string[] = [];
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const match = /\{([^{}]*,[^{},]*)\}|\{(-?\d{1,9})\.\.(-?\d{1,9})\}/.exec(next);
    if (!match) {
      done.push(next);
      continue;
    }
    const [whole, list, from, to] = match;
    const [before, after] = [next.slice(0, match.index), next.slice(match.index + whole.length)];
    const items = list?.split(",") ?? range(Number(from), Number(to));
    if (done.length + pending.length + items.length > MAX_ALTERNATIVES) return undefined;
    pending.push(...items.map((item) => before + item + after).reverse());
  }
  return [...new Set(done)];
}

function range(from: number, to: number): string[] {
  const length = Math.abs(to - from) + 1;
  if (length > MAX_RANGE) return [String(from), String(to)];
  return Array.from({ length }, (_, index) => String(from + index * Math.sign(to - from)));
}
