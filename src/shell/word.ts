import type { Word } from "./command.ts";

export function literalWord(value: string): Word {
  return { value, text: value, glob: false, variables: [], sources: [] };
}

/** The rest of a word after a known start, such as the value in `--file=x`. */
export function wordAfter(word: Word, length: number): Word {
  return { ...word, value: word.value?.slice(length), text: word.text.slice(length) };
}

export function wordWithSuffix(word: Word, suffix: string): Word {
  return {
    ...word,
    text: word.text + suffix,
    value: word.value === undefined ? undefined : word.value + suffix,
  };
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map((word) => word.text);
}
