// Every code block of docs/custom-policies.md, run as it stands.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startEndpoint, TEAM_FILE, typeCheck } from "../support/custom.ts";
import { binary, repoRoot, Sandbox } from "../support/sandbox.ts";

const manual = readFileSync(join(repoRoot, "docs/custom-policies.md"), "utf8");
const blocksOf = (language: string) =>
  [...manual.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
const policies = new Map(blocksOf("ts").map((code) => [/name: "(.*)"/.exec(code)?.[1], code]));

test("the opening commands write a policy, test it and show it at work", async () => {
  const box = new Sandbox();
  const env = { PATH: `${dirname(binary)}:${box.env.PATH}` };
  const { stdout, stderr } = await box.exec(["sh", "-e"], { stdin: blocksOf("sh").join("\n"), env });
  expect(stderr).toBe("");
  expect(stdout).toContain("Passed: 4 of 4");
  expect(stdout).toContain("would publish a release");
});

test.each([...policies])("%s type-checks and passes its examples", async (name, code) => {
  using judge = startEndpoint(({ messages }) => (messages[1].content.includes("DROP") ? "YES. Gone." : "NO"));
  const box = new Sandbox();
  box.configure({ llm: { baseUrl: judge.url } });
  await box.run(["policies", "new", "team"]);
  const [reference] = box.read(TEAM_FILE).split("\n");
  box.write(TEAM_FILE, `${reference}\n${code}`);

  const report = JSON.parse((await box.run(["policies", "test", "--json"])).stdout);
  expect(report).toMatchObject({ ok: true, policies: [{ policy: `.failproofai-project/${name}` }] });
  expect(report.policies[0].examples).not.toBeEmpty();
  expect(await typeCheck(box, TEAM_FILE)).toMatchObject({ exitCode: 0, stdout: "" });
});

test("the config raises the limit, and has the policy only observe", async () => {
  const box = new Sandbox();
  box.write(TEAM_FILE, policies.get("few-files"));
  box.configure(blocksOf("json").join(""), "project");
  expect((await box.bash("touch {1..50}")).stdout).toBe("");
  expect(box.activity()).toEqual([]);
  expect((await box.bash("touch {1..51}")).stdout).toBe("");
  expect(box.activity()).toMatchObject([{ decision: "ask", mode: "observe" }]);
});
