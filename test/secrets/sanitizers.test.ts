import { describe, expect, test } from "bun:test";
import { GITHUB_TOKEN, noise } from "../support/made-up.ts";
import { Sandbox } from "../support/sandbox.ts";

const MARKER = "[REDACTED:github-token]";

const after = (box: Sandbox, tool_response: unknown, tool_name = "Bash") =>
  box.hook("PostToolUse", { tool_name, tool_input: { command: `check ${GITHUB_TOKEN}` }, tool_response });
const outputOf = (answer: any) => answer.json?.hookSpecificOutput?.updatedToolOutput;

test("several kinds go in one answer, which keeps the shape, and no log holds them", async () => {
  const box = new Sandbox();
  const jwt = `eyJ${noise(17)}.eyJ${noise(30)}.${noise(43)}`;
  const stdout = `a ${GITHUB_TOKEN}\nAuthorization: Bearer ${jwt}\nmysql://u:hunter2@db\nAuthorization: Bearer ${noise(30)} z`;
  const answer = await after(box, { stdout, stderr: "", interrupted: false });
  expect(outputOf(answer)).toEqual({
    stdout: `a ${MARKER}\nAuthorization: Bearer [REDACTED:jwt]\nmysql://u:[REDACTED:url-password]@db\nAuthorization: Bearer [REDACTED:bearer-token] z`,
    stderr: "",
    interrupted: false,
  });
  expect(answer.context).toStartWith("Blocked by failproofai because:");
  expect(box.activity()).toHaveLength(4);
  expect(answer.stdout + JSON.stringify(box.activity())).not.toMatch(
    new RegExp(`${GITHUB_TOKEN}|${jwt}|hunter2`),
  );
});

test("a secret in the input alone is no finding", async () => {
  expect((await after(new Sandbox(), { stdout: "ok" })).stdout).toBe("");
});

test("a failed call claims no redaction, and tells both the agent and the user", async () => {
  const answer = await new Sandbox().hook("PostToolUseFailure", {
    tool_name: "Bash",
    error: `Exit code 1\n${GITHUB_TOKEN}`,
  });
  expect(answer.context).toContain("could not be hidden");
  expect(answer.notice).toContain("GitHub token");
  expect(outputOf(answer)).toBeUndefined();
  expect(answer.stdout).not.toContain(GITHUB_TOKEN);
});

test("a monitor's output is withheld, and what the user types is not", async () => {
  const box = new Sandbox();
  const prompt = `<task-notification>\n<event>${GITHUB_TOKEN}</event>\n</task-notification>`;
  expect((await box.hook("UserPromptSubmit", { prompt })).json.decision).toBe("block");
  expect((await box.hook("UserPromptSubmit", { prompt: `Use ${GITHUB_TOKEN}` })).stdout).toBe("");
});

describe("the user's own patterns", () => {
  const boxWith = (...regexes: string[]) => {
    const box = new Sandbox();
    const additionalPatterns = [
      ...regexes.map((regex) => ({ regex, label: "bad" })),
      { regex: "acme_\\d{6}", label: "Acme key" },
    ];
    box.configure({ policyParams: { "sanitize-api-keys": { additionalPatterns } } });
    return box;
  };

  test("one that does not compile is reported once, and the others still work", async () => {
    const box = boxWith("(", "z*");
    const first = await after(box, "acme_123456 and acme_654321");
    expect(outputOf(first)).toBe("[REDACTED:acme-key] and [REDACTED:acme-key]");
    expect(first.notice).toContain('The pattern "bad" is skipped');
    expect((await after(box, "clean")).stdout).toBe("");
  });

  test("one that blows up is abandoned and reported, and the others still work", async () => {
    const answer = await after(
      boxWith("(a*)a*a*\\1b$"),
      `${"a".repeat(20_000)}bc acme_123456 ${GITHUB_TOKEN}`,
    );
    expect(outputOf(answer)).toEndWith(`bc [REDACTED:acme-key] ${MARKER}`);
    expect(answer.notice).toContain('The pattern "bad" is too slow');
  });

  test("the log holds no part of a match, wherever the command is cut", async () => {
    const box = boxWith();
    for (const padding of [0, 148, 488])
      await box.tool("Bash", { command: `sudo ${"x".repeat(padding)} acme_123456` });
    const entries = box.activity();
    expect(entries).toHaveLength(3);
    expect(entries[0]).toMatchObject({ input: "sudo  [REDACTED:acme-key]" });
    expect(JSON.stringify(entries)).not.toContain("acme_");
  });

  test("their markers cannot be written back either", async () => {
    const box = boxWith();
    const file_path = box.write("a.ini", "key=acme_123456");
    expect((await box.tool("Write", { file_path, content: "key=[REDACTED:acme-key]" })).decision).toBe(
      "deny",
    );
  });
});

describe("writing a marker", () => {
  const real = `token: ${GITHUB_TOKEN}\nport: 1\n`;
  const edit = (old_string: string, new_string: string) => ({ old_string, new_string });
  test.each([
    ["deny", "a rewrite of the file", real, "Write", { content: `token: ${MARKER}\nport: 2\n` }],
    [
      "deny",
      "a rewrite of a file that also documents it",
      `${real}# ${MARKER}`,
      "Write",
      { content: `token: ${MARKER}\n# ${MARKER}` },
    ],
    ["deny", "an edit of the real value", real, "Edit", edit(GITHUB_TOKEN, MARKER)],
    [
      "deny",
      "an edit that takes it for the file's text",
      real,
      "Edit",
      edit(`token: ${MARKER}`, `key: ${MARKER}`),
    ],
    [
      "deny",
      "one of several edits",
      real,
      "MultiEdit",
      { edits: [edit("1", "2"), edit(GITHUB_TOKEN, MARKER)] },
    ],
    ["deny", "an MCP file server", real, "mcp__files__write_file", { content: `token: ${MARKER}` }],
    ["deny", "a heredoc", real, "Bash", { command: `cat > a.yml <<'E'\ntoken: ${MARKER}\nE` }],
    [
      "allow",
      "a search whose result goes elsewhere",
      real,
      "Bash",
      { command: `grep -F '${MARKER}' a.yml > found` },
    ],
    ["allow", "an appended line", real, "Bash", { command: `echo '# shown as ${MARKER}' >> a.yml` }],
    ["allow", "a line appended by tee", real, "Bash", { command: `echo '# ${MARKER}' | tee -a a.yml` }],
    ["allow", "a comment beside the real value", real, "Edit", edit("port", `# shown as ${MARKER}\nport`)],
    ["allow", "a rewrite that keeps the real value", real, "Write", { content: `${real}# ${MARKER}` }],
    ["allow", "a rewrite that drops the value on purpose", real, "Write", { content: "token: $TOKEN" }],
    ["allow", "another kind's marker", real, "Write", { content: "See [REDACTED:jwt]" }],
    ["allow", "a file without secrets", "# Markers", "Write", { content: `A token is shown as ${MARKER}.` }],
    [
      "allow",
      "a file that holds the marker already",
      `${real}# ${MARKER}`,
      "Edit",
      edit(`# ${MARKER}`, `// ${MARKER}`),
    ],
  ])("%s: %s", async (decision, _name, content, tool, input) => {
    const box = new Sandbox();
    const answer = await box.tool(tool, { file_path: box.write("a.yml", content), ...input });
    expect(answer.decision).toBe(decision);
    if (decision === "deny") expect(answer.reason).toContain("over the real GitHub token");
    expect(answer.stdout + JSON.stringify(box.activity())).not.toContain(GITHUB_TOKEN);
  });
});
