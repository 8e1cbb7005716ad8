import { isAbsolute, resolve } from "node:path";
import type { FileAccess, FileAction, Word } from "../command.ts";

export interface Reach {
  recursive?: boolean;
  only?: readonly string[] | undefined;
}

/** Collects the files that one command touches. */
export class Accesses {
  readonly all: FileAccess[] = [];

  constructor(public cwd: string | undefined) {}

  add(action: FileAction, words: readonly (Word | undefined)[], reach: Reach = {}): void {
    for (const word of words) {
      if (!word || word.text === "-" || word.text === "" || word.text.startsWith("<(")) continue;
      if (word.found) {
        this.add(action, word.found.folders, { recursive: true, only: word.found.only });
        continue;
      }
      const { text, glob } = word;
      const access: FileAccess = {
        action,
        path: pathOf(word, this.cwd),
        text,
        glob,
        recursive: !!reach.recursive,
      };
      this.all.push(reach.only?.length ? { ...access, only: reach.only } : access);
    }
  }
}

/** The absolute path that a word names, if both it and (for a relative one) the folder are known. */
export function pathOf({ value }: Word, cwd: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  if (isAbsolute(value)) return resolve(value);
  const isOnAnotherDrive = value[1] === ":" && /^[A-Za-z]:/.test(value);
  return cwd === undefined || isOnAnotherDrive ? undefined : resolve(cwd, value);
}
