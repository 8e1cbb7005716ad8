import type { Change, FileChange } from "../../setup/change.ts";
import { withTilde, wrap } from "../layout.ts";
import { style } from "../output.ts";

export function fileLine({ path, changed }: FileChange, what: string): string {
  return `${changed ? style.green("Wrote    ") : style.dim("Unchanged")}  ${withTilde(path)} ${style.dim(`(${what})`)}`;
}

export function noteLines(notes: readonly string[]): string[] {
  return notes.flatMap((note) => wrap(withTilde(note), `${style.yellow("Note")}       `));
}

export function configLines({ files }: Change): string[] {
  return files.map((file) => fileLine(file, "config"));
}
