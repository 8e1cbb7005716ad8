import { describe, expect, test } from "bun:test";
import { basename } from "node:path";
import { builtinPolicies } from "../../policies/catalog.ts";
import { decisionOf } from "../support/judging.ts";
import { repoRoot } from "../support/sandbox.ts";

test("every policy file is in the catalog under its own name", () => {
  const files = [...new Bun.Glob("policies/*/*.ts").scanSync(repoRoot)].filter(
    (path) => !path.includes("/shared/"),
  );
  const names = builtinPolicies.map((policy) => policy.name);
  expect(names.toSorted()).toEqual(files.map((path) => basename(path, ".ts")).sort());
});

describe.each(builtinPolicies.map((policy) => [policy.name, policy] as const))("%s", (name, policy) => {
  const { catches, passes } = policy.examples();

  test("fires on what it says that it catches", async () => {
    expect(catches).not.toBeEmpty();
    for (const example of catches)
      expect([example, await decisionOf(name, example)]).toEqual([example, policy.decision]);
  });

  test("lets its near misses through", async () => {
    expect(passes).not.toBeEmpty();
    for (const example of passes)
      expect([example, await decisionOf(name, example)]).toEqual([example, "allow"]);
  });
});
