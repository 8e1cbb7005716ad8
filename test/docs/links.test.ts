import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { repoRoot } from "../support/sandbox.ts";
import { pages, textOf } from "./pages.ts";

const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of %s lead somewhere", (page) => {
  const broken = [...textOf(page).matchAll(/\]\(([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(repoRoot, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page", () => {
  expect(pages.slice(1).filter((page) => !textOf("README.md").includes(`](${page})`))).toEqual([]);
});
