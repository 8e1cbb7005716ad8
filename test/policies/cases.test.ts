// The model-labelled cases, through the compiled binary. Their commands are data and are never run.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";

const lines = readFileSync(join(import.meta.dir, "../fixtures/policy-cases.jsonl"), "utf8")
  .trim()
  .split("\n");
const policies = new Set<string>(lines.map((line) => JSON.parse(line).policy));

test.each([...policies])("%s decides its labelled cases as labelled", async (policy) => {
  const box = new Sandbox().initRepository();
  const cases = lines
    .map((line) => JSON.parse(line.replaceAll("{{project}}", box.project).replaceAll("{{home}}", box.home)))
    .filter((one) => one.policy === policy);

  for (const { id, tool, input, params = {}, branch = "feature", expect: label } of cases) {
    box.git("checkout", "-B", branch);
    box.configure({ enabledPolicies: [policy], policyParams: { [policy]: params } });
    const { decision } = await box.tool(tool, input);
    expect({ id, decision }).toEqual({ id, decision: label });
  }
});
