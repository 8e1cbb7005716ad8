import { describe, expect, test } from "bun:test";
import { policy, withPolicies } from "../support/custom.ts";

const NAME = ".failproofai-project/probe";
const reporting = (expression: string, fields = "") =>
  withPolicies(policy("probe", `return allow(JSON.stringify(${expression}))`, fields));

describe("what a policy sees", () => {
  test("the fields that files written for the original use", async () => {
    const box = reporting("ctx");
    const fields = { tool_name: "Read", tool_input: { file_path: "a.txt" }, tool_response: "text" };
    const { context } = await box.hook("PostToolUse", {
      ...fields,
      transcript_path: "/t.jsonl",
      permission_mode: "plan",
    });
    expect(JSON.parse(context)).toMatchObject({
      eventType: "PostToolUse",
      cli: "claude",
      payload: fields,
      toolName: "Read",
      toolInput: { file_path: "a.txt" },
      toolOutput: "text",
      params: {},
      session: {
        sessionId: "session-1",
        transcriptPath: "/t.jsonl",
        cwd: box.project,
        permissionMode: "plan",
        hookEventName: "PostToolUse",
        rawHookEventName: "PostToolUse",
        cli: "claude",
      },
    });
  });

  test("parsed commands, their pipes, and the files they touch", async () => {
    const box = reporting(`{
      programs: ctx.commands.map((command) => command.program),
      linked: ctx.commands.at(-1).pipedFrom[0].pipedTo[0] === ctx.commands.at(-1),
      appends: optionsOf(ctx.commands.at(-1)).has("-a"),
      git: gitCalls(ctx.commands, "log").map(({ dir, options }) => [dir, options.value("-n").value]),
      written: ctx.files.filter((file) => file.action === "write").map((file) => file.path),
    }`);
    expect(JSON.parse((await box.bash("cd api && git -C lib log -n3 | tee -ia out.txt")).context)).toEqual({
      programs: ["cd", "git", "tee"],
      linked: true,
      appends: true,
      git: [[box.path("api/lib"), "3"]],
      written: [box.path("api/out.txt")],
    });
  });

  test.each(["ctx", "{ ...ctx }", "structuredClone(ctx).toolInput"])(
    "%s can be logged as JSON",
    async (copy) => {
      const command = "cat a | tee >(wc -l) | ssh host 'sort | uniq' $(ls | head)";
      expect((await reporting(copy).bash(command)).context).toContain(JSON.stringify(command));
    },
  );

  test("in JSON, a command names its neighbours in a pipeline by their text", async () => {
    expect(JSON.parse((await reporting("ctx.commands").bash("ls | wc -l")).context)).toMatchObject([
      { program: "ls", pipedTo: ["wc -l"] },
      { program: "wc", pipedFrom: ["ls"], args: [{ value: "-l" }] },
    ]);
  });

  test("live facts", async () => {
    const box = reporting(
      '[ctx.facts.home, ctx.facts.branch(ctx.projectRoot), ctx.facts.upstream(ctx.projectRoot, "main"), ctx.facts.kindOf("/")]',
    ).initRepository({ remote: true });
    expect(JSON.parse((await box.bash("ls")).context)).toEqual([box.home, "main", "origin/main", "folder"]);
  });

  test("a payload of many megabytes, whole", async () => {
    const content = "é€x".repeat(3_000_000);
    const { context } = await reporting("ctx.toolInput.content.length").tool("Write", {
      file_path: "a",
      content,
    });
    expect(context).toBe(String(content.length));
  });

  test("no change that an earlier policy made to its own context", async () => {
    const box = withPolicies(
      policy("meddle", 'ctx.toolInput.command = "x"; ctx.commands.length = 0; return allow()'),
      policy("probe", "return allow(ctx.toolInput.command + ctx.commands.length)"),
    );
    expect((await box.bash("ls")).context).toBe("ls1");
  });

  test("commands are analysed only on demand, and a policy cannot swallow a failure to", async () => {
    const tooDeep = `${"echo $(".repeat(100)}x${")".repeat(100)}`;
    const [lazy, catching] = [
      reporting("1"),
      withPolicies(policy("p", "try { ctx.commands } catch {} return allow()")),
    ];
    for (const box of [lazy, catching]) box.configure({ enabledPolicies: [] });
    expect((await lazy.bash(tooDeep)).context).toBe("1");
    expect((await catching.bash(tooDeep)).reason).toContain("could not be checked");
  });
});

test.each([
  ['{ events: ["Stop"] }', false],
  ['{ events: "PreToolUse" }', true],
  ["{ events: [] }", true],
  ['{ tools: ["Bash"] }', true],
  ['{ tools: ["Read"] }', false],
  ['{ toolNames: ["Bash"] }', true],
  ['{ toolNames: ["Read"] }', false],
  ['{ programs: ["ls"] }', true],
  ['{ programs: ["git"] }', false],
])("match %s reaches a Bash call: %p", async (match, reaches) => {
  expect((await reporting("1", `match: ${match}`).bash("env ls")).context).toBe(reaches ? "1" : undefined);
});

describe("settings", () => {
  const PARAMS =
    'params: { max: { type: "number", default: 3 }, names: { type: "string[]", default: ["a"] } }';

  test("params are laid over their defaults, and a wrong one is reported", async () => {
    const box = reporting("ctx.params", PARAMS);
    box.configure({ policyParams: { [NAME]: { max: 5, names: "b" } } }, "project");
    const { context, notice } = await box.bash("ls");
    expect(JSON.parse(context)).toEqual({ max: 5, names: ["a"] });
    expect(notice).toContain("must be a list of strings");
  });

  test("mode and hint apply", async () => {
    const box = withPolicies(policy("probe", 'return deny("No.")'));
    box.configure({ policyParams: { [NAME]: { mode: "ask", hint: "See the wiki." } } });
    expect(await box.bash("ls")).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining("No. See the wiki."),
    });
    box.configure({ policyParams: { [NAME]: { mode: "observe" } } });
    expect((await box.bash("ls")).stdout).toBe("");
    expect(box.activity().at(-1)).toMatchObject({ policyName: NAME, mode: "observe" });
  });

  test("settings under the wrong prefix are pointed out, but not a user's for another project", async () => {
    const box = withPolicies(policy("probe", "return allow()"));
    box.configure({ policyParams: { ".failproofai-project/elsewhere": { mode: "ask" } } });
    expect((await box.bash("ls")).stdout).toBe("");
    box.configure({ policyParams: { "custom/probe": { mode: "ask" } } }, "project");
    expect((await box.bash("ls")).notice).toContain(`Did you mean "${NAME}"?`);
  });
});

test.each([
  ['ask("Sure?")', "ask", "Sure?"],
  ['({ decision: "deny", message: "By hand." })', "deny", "By hand."],
  ['deny(new Error("An error."))', "deny", "An error."],
  ["deny()", "deny", "No reason was given."],
])("returning %s", async (result, decision, reason) => {
  expect(await withPolicies(policy("p", `return ${result}`)).bash("ls")).toMatchObject({
    decision,
    reason: expect.stringContaining(reason),
  });
});

test("a patch of several files from another agent reaches the policy file by file, in one load", async () => {
  const box = withPolicies(
    "const seen = [];",
    policy(
      "p",
      "seen.push(ctx.files[0].path); return seen.length === 2 ? deny(`${ctx.cli} ${seen}`) : allow()",
    ),
  );
  const command = "*** Begin Patch\n*** Add File: a.ts\n+1\n*** Add File: b.ts\n+2\n*** End Patch";
  const { stdout } = await box.run(["--hook", "PreToolUse", "--cli", "codex"], {
    stdin: box.payload("PreToolUse", { tool_name: "apply_patch", tool_input: { command } }),
  });
  expect(stdout).toContain(`codex ${box.path("a.ts")},${box.path("b.ts")}`);
});
