// Every platform but Linux x64 gets bytecode, bundled in another way than the binary that the other tests run.
import { beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { printedLink } from "../support/dashboard.ts";
import { repoRoot, Sandbox } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";

const binary = join(scratchDir("bytecode"), "failproofai");

beforeAll(async () => {
  const script = `await (await import("./build.ts")).compileToBytecode(${JSON.stringify(binary)})`;
  const build = await new Sandbox().exec([process.execPath, "--eval", script], { cwd: repoRoot });
  expect(build).toMatchObject({ exitCode: 0, stderr: "" });
});

const hook = async (box: Sandbox, event: string, command: string, fields = {}) => {
  const stdin = box.payload(event, { tool_name: "Bash", tool_input: { command }, ...fields });
  return (await box.exec([binary, "--hook", event], { stdin })).stdout;
};

test("built-ins and custom policies decide", async () => {
  const box = new Sandbox();
  await box.exec([binary, "policies", "new", "team"]);
  expect(await hook(box, "PreToolUse", "bash -c 'sudo ls'")).toContain("policy: block-sudo");
  expect(await hook(box, "PreToolUse", "npm publish")).toContain("policy: .failproofai-project/team");
  expect(await hook(box, "PreToolUse", "npm test")).toBe("");
});

test("a call that cannot be analysed is refused", async () => {
  expect(await hook(new Sandbox(), "PreToolUse", `${"$(".repeat(70)}ls${")".repeat(70)}`)).toContain(
    "could not be checked",
  );
});

test("the user's own patterns redact", async () => {
  const box = new Sandbox();
  const additionalPatterns = [{ regex: "acme_\\d+", label: "acme" }];
  box.configure({ policyParams: { "sanitize-api-keys": { additionalPatterns } } });
  const answer = await hook(box, "PostToolUse", "cat notes", { tool_response: { stdout: "acme_123456" } });
  expect(JSON.parse(answer).hookSpecificOutput.updatedToolOutput).toEqual({ stdout: "[REDACTED:acme]" });
});

test("the dashboard is served", async () => {
  const box = new Sandbox();
  await using server = Bun.spawn([binary, "dashboard", "--port", "0"], { cwd: box.project, env: box.env });
  const { origin } = new URL(await printedLink(server.stdout));
  expect(await (await fetch(`${origin}/policies`)).text()).toContain("<script");
});
