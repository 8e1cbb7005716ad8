import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { generatedFiles } from "../../docs/generate.ts";
import { builtinPolicies } from "../../policies/catalog.ts";
import { defaultParams } from "../../src/engine/params.ts";
import { repoRoot } from "../support/sandbox.ts";

const files = generatedFiles();

test.each(Object.keys(files))("docs/%s is up to date (if not: npm run docs)", (name) => {
  expect(readFileSync(join(repoRoot, "docs", name), "utf8")).toBe(files[name] as string);
});

const schema = z.fromJSONSchema(JSON.parse(files["policies-config.schema.json"] as string));

test("the schema accepts every policy with its defaults, and a custom policy's own params", () => {
  const settings = builtinPolicies.map(({ name, params }) => [
    name,
    { ...defaultParams(params), mode: "ask", hint: "x" },
  ]);
  const config = {
    enabledPolicies: [...builtinPolicies.map((policy) => policy.name), "failproofai/block-sudo"],
    policyParams: Object.fromEntries([...settings, ["custom/mine", { limit: 3 }]]),
    llm: { model: "m" },
  };
  expect(schema.safeParse(config).error).toBeUndefined();
});

test.each([
  { enabledPolicy: [] },
  { enabledPolicies: ["block-sudoo"] },
  { policyParams: { "block-sudo": { allowPatterns: "sudo ls" } } },
  { policyParams: { "block-sudo": { allowPaths: [] } } },
  { policyParams: { "block-sudo": { mode: "warn" } } },
])("the schema rejects %j", (config) => {
  expect(schema.safeParse(config).success).toBe(false);
});
