import type { Command, Word } from "../command.ts";
import { listed } from "../tables.ts";
import type { Analysis } from "./analysis.ts";
import type { Marked, Marks } from "./marks.ts";

/** What these commands print, when the call spells it out: `echo`, `printf`, or `cat` of a heredoc. */
export function printedBy(commands: readonly Command[], analysis: Analysis): Word | undefined {
  const texts = commands.flatMap((command) => textPrinted(command, analysis.marks) ?? []);
  if (texts.length === 0) return undefined;
  const text = texts.join("");
  analysis.spend(text.length);
  return analysis.marks.toWord(text);
}

function textPrinted({ program, args, input }: Command, marks: Marks): Marked | undefined {
  if (program === "tee" || (program === "cat" && args.length === 0)) return input && marks.of(input);
  if (program !== "echo" && program !== "printf") return undefined;

  const words = marks.ofAll(args);
  const start = words.findIndex((word) => !listed("-n -e -E -ne -en --", word));
  const [first = "", ...rest] = start < 0 ? [] : words.slice(start);
  const text = program === "echo" ? `${[first, ...rest].join(" ")}\n` : formatted(first, rest);
  return text.replaceAll("\\n", "\n");
}

const MAX_FORMAT_ROUNDS = 100;

/** printf uses its format again until the values run out. */
function formatted(format: string, values: string[]): string {
  let text = "";
  let used = 0;
  for (let round = 0; round < MAX_FORMAT_ROUNDS; round++) {
    text += format.replace(/%[-\d.]{0,9}[sbdq]/g, () => values[used++] ?? "");
    if (used === 0 || used >= values.length) break;
  }
  return text;
}
