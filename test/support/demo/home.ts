import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { builtinPolicies } from "../../../policies/catalog.ts";
import type { Sandbox } from "../sandbox.ts";
import { Recording } from "./recording.ts";
import { INCIDENTS, ROUTINE, showcase, TASKS, UNGUARDED } from "./stories.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const PROJECTS = [
  "storefront",
  "payments-api",
  "storefront",
  "infra",
  "payments-api",
  "mobile-app",
  "docs-site",
];
const SESSIONS_PER_DAY = [3, 5, 6, 4, 7, 2, 1, 5, 8, 6, 9, 7, 3, 6];

const nth = <Item>(items: Item[], index: number) => items[index % items.length] as Item;

/** Fills a sandbox with two weeks of made-up work. Returns its newest session, which shows every kind of entry. */
export function fillWithDemo(box: Sandbox) {
  const start = (name: string, at: number, branch: string, model?: string) => {
    const project = join(box.home, "work", name);
    mkdirSync(project, { recursive: true });
    return new Recording({ home: box.home, project, start: at, branch, model });
  };

  let serial = 0;
  let incidents = 0;
  SESSIONS_PER_DAY.forEach((sessions, day) => {
    for (let left = sessions; left > 0; left--, serial++) {
      const [title, branch] = nth(TASKS, serial);
      const at = Date.now() - (SESSIONS_PER_DAY.length - 1 - day) * DAY - left * 47 * MINUTE;
      const session = start(nth(PROJECTS, serial), at, branch, serial % 3 ? undefined : "claude-sonnet-5");
      session.prompt(title).say("I'll look at the current state first.");
      for (let step = 0; step < 9 + ((serial * 7) % 31); step++) {
        session.bash(...nth(ROUTINE, serial + step * step));
        if ((serial + step) % 8 > 0) continue;
        const [command, judged] = nth(INCIDENTS, Bun.hash.crc32(`${incidents++}`));
        session.bash(command, "done", judged);
      }
      if (serial % 2 === 0) session.bash(nth(UNGUARDED, serial), "done");
      session.say("Done. The tests pass and the branch is ready for review.").save();
    }
  });

  const extras = [
    "warn-git-amend",
    "warn-all-files-staged",
    "warn-background-process",
    "block-terraform",
    "block-helm",
  ];
  box.configure({
    enabledPolicies: [
      ...builtinPolicies.filter((policy) => policy.defaultOn).map(({ name }) => name),
      ...extras,
    ],
    policyParams: { "block-terraform": { mode: "ask" }, "block-helm": { mode: "observe" } },
  });
  box.write("~/work/storefront/.failproofai/policies-config.json", {
    enabledPolicies: ["require-commit-before-stop"],
    policyParams: { "block-push-master": { protectedBranches: ["main", "release"] } },
  });

  const newest = showcase(start("storefront", Date.now() - 6 * MINUTE, "fix/cart-rounding"));
  return newest.save();
}
