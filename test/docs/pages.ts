import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../support/sandbox.ts";

export const pages = ["README.md", ...new Bun.Glob("docs/*.md").scanSync(repoRoot)];

export const textOf = (page: string) => readFileSync(join(repoRoot, page), "utf8");

/** The code blocks of a page whose language matches. */
export function blocksOf(page: string, language: string) {
  const block = new RegExp(`^ *\`\`\`(?:${language})\\n(.*?)^ *\`\`\``, "gms");
  return [...textOf(page).matchAll(block)].map(([, code]) => code);
}

/** The cells of each table row that opens with code, under a heading. */
export function codeRowsOf(page: string, heading: string) {
  const section = textOf(page).split(`\n## ${heading}\n`)[1].split("\n## ")[0];
  return [...section.matchAll(/^\| `(.*?)` +\| (.*?) +\|/gm)].map(([, code, next]) => [code, next]);
}
