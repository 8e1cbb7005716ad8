import type { Word } from "./command.ts";

export function literalWord(value: string): Word {
  return { value, text: value, glob: false, variables: [], sources: [] };
}

/** The rest of a word after a known start, such as the value in `--file=x`. */
export function wordAfter(word: Word, length: number): Word {
  return { ...word, value: word.value?.slice(length), text: word.text.slice(length) };
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map((word) => word.text);
}

/** Whether a space-separated table holds `name`. Tables are strings, so that loading them costs nothing. */
export function listed(table: string | undefined, name: string): boolean {
  if (table === undefined || name === "") return false;
  for (let start = table.indexOf(name); start >= 0; start = table.indexOf(name, start + 1)) {
    const end = start + name.length;
    const isWhole = (start === 0 || table[start - 1] === " ") && (end === table.length || table[end] === " ");
    if (isWhole) return !name.includes(" ");
  }
  return false;
}

/** A table's entry, safe for names such as `constructor`. */
export function entryOf<Entry>(table: Readonly<Record<string, Entry>>, name: string): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
