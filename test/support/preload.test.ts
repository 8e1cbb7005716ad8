import { expect, test } from "bun:test";
import { scratchRoot } from "./scratch.ts";

test("a process started without an environment gets the scratch home and no agent variables", () => {
  const env = Bun.spawnSync(["env"]).stdout.toString();
  expect(env).toContain(`HOME=${scratchRoot}/`);
  expect(env).not.toMatch(/^(CLAUDE|ANTHROPIC)/m);
});

test("a process cannot be started with any other home", () => {
  expect(() => Bun.spawnSync(["true"], { env: { HOME: "/home/dev" } })).toThrow("not a scratch folder");
});
