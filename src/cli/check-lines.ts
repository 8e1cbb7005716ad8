import type { Check } from "../doctor/check.ts";
import { withTilde, wrap } from "./layout.ts";
import { style } from "./output.ts";

const MARKS = { ok: style.green("✓"), warning: style.yellow("!"), error: style.red("✗") };

export function checkLines({ level, message, fix }: Check): string[] {
  // A command stays on one line, so that it can be copied.
  const fixLines = fix?.startsWith("failproofai ")
    ? [`  ${style.bold("Fix:")} ${fix}`]
    : wrap(withTilde(fix ?? ""), `  ${style.bold("Fix:")} `);
  return [...wrap(withTilde(message), `${MARKS[level]} `), ...(fix ? fixLines : [])];
}
