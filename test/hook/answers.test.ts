import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";

test("an allowed call prints nothing", async () => {
  expect(await new Sandbox().bash("ls")).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
});

test("a deny names the policy and the command", async () => {
  const { json } = await new Sandbox().bash("sudo ls");
  expect(json.hookSpecificOutput).toMatchObject({ hookEventName: "PreToolUse", permissionDecision: "deny" });
  expect(json.hookSpecificOutput.permissionDecisionReason).toMatch(
    /^Blocked by failproofai: `sudo ls`.*block-sudo/,
  );
});
