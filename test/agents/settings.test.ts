import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { binary, Sandbox } from "../support/sandbox.ts";

const FILES = {
  codex: { user: "~/.codex/hooks.json", project: ".codex/hooks.json" },
  gemini: { user: "~/.gemini/settings.json", project: ".gemini/settings.json" },
  copilot: { user: "~/.copilot/hooks/failproofai.json", project: ".github/hooks/failproofai.json" },
  opencode: {
    user: "~/.config/opencode/plugins/failproofai.js",
    project: ".opencode/plugins/failproofai.js",
  },
  pi: { user: "~/.pi/agent/extensions/failproofai.ts", project: ".pi/extensions/failproofai.ts" },
};

const install = (box: Sandbox, ...args: string[]) => box.run(["policies", "--install", ...args]);
const uninstall = (box: Sandbox, ...args: string[]) => box.run(["policies", "--uninstall", ...args]);
const unwrapped = (text: string) => text.replace(/\s+/g, " ");

async function doctor(box: Sandbox) {
  const { stdout, exitCode } = await box.run(["doctor"]);
  return { exitCode, report: unwrapped(stdout) };
}

describe.each(Object.entries(FILES))("%s", (cli, files) => {
  test.each(["user", "project"])("%s scope: install twice, then uninstall", async (scope) => {
    const box = new Sandbox();
    const args = ["--cli", cli, "--scope", scope];
    expect((await install(box, ...args)).exitCode).toBe(0);
    const text = box.read(files[scope]);
    expect(text.includes(binary)).toBe(scope === "user");
    await install(box, ...args);
    expect(box.read(files[scope])).toBe(text);

    expect((await uninstall(box, ...args)).exitCode).toBe(0);
    if (files[scope].includes("failproofai")) expect(box.exists(files[scope])).toBe(false);
    else expect(JSON.parse(box.read(files[scope]))).toEqual({});
  });

  test("has no local scope", async () => {
    const { exitCode, stderr } = await install(new Sandbox(), "--cli", cli, "--scope", "local");
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining("no local scope") });
  });

  test("a file that we cannot read as ours is named and left alone", async () => {
    const box = new Sandbox();
    box.write(files.user, "{ mine");
    const { exitCode, stderr } = await install(box, "--cli", cli);
    expect(exitCode).not.toBe(0);
    expect(stderr).toContain(files.user.slice(2));
    await uninstall(box, "--cli", cli);
    expect(box.read(files.user)).toBe("{ mine");
  });

  test("is detected by its program, and no trust is granted", async () => {
    const box = new Sandbox();
    chmodSync(box.write(`~/bin/${cli}`, "#!/bin/sh\n"), 0o755);
    await box.run(["policies", "--install"], { env: { PATH: box.path("~/bin") } });
    const written = [...new Bun.Glob("**").scanSync({ cwd: box.home, dot: true })];
    expect(written.filter((path) => !/^(bin|\.failproofai)\//.test(path))).toEqual([files.user.slice(2)]);
  });
});

test.each([
  ["codex", "CODEX_HOME", "hooks.json"],
  ["gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["copilot", "COPILOT_HOME", "hooks/failproofai.json"],
  ["opencode", "XDG_CONFIG_HOME", "opencode/plugins/failproofai.js"],
  ["pi", "PI_CODING_AGENT_DIR", "extensions/failproofai.ts"],
])("%s: %s moves its file, and the self-guard follows", async (cli, variable, file) => {
  const box = new Sandbox();
  box.env[variable] = box.path("~/moved");
  await install(box, "--cli", cli);
  expect(box.exists(`~/moved/${file}`)).toBe(true);
  expect((await box.bash(`echo >~/moved/${file}`)).reason).toContain("block-failproofai-commands");
});

test("Gemini's comments, line endings and other hooks survive an install and an uninstall", async () => {
  const box = new Sandbox();
  const theirs = '"BeforeTool": [{ "hooks": [{ "type": "command", "command": "lint" }] }]';
  const original = `{\r\n\t// Mine\r\n\t"theme": "dark",\r\n\t"hooks": {\r\n\t\t${theirs}\r\n\t}\r\n}\r\n`;
  box.write(FILES.gemini.user, original);
  await install(box, "--cli", "gemini");
  expect(box.read(FILES.gemini.user)).toContain("--hook BeforeTool --cli gemini");
  await uninstall(box, "--cli", "gemini");
  expect(Bun.JSONC.parse(box.read(FILES.gemini.user))).toEqual(Bun.JSONC.parse(original));
  expect(box.read(FILES.gemini.user)).toStartWith('{\r\n\t// Mine\r\n\t"theme"');
});

test.each([
  ["codex", "user", "/hooks"],
  ["codex", "project", "trust the project"],
  ["gemini", "user", "trust"],
  ["copilot", "project", "trust the folder"],
  ["pi", "project", "/trust"],
])("%s, %s scope: the installer and doctor name the trust step", async (cli, scope, step) => {
  const box = new Sandbox();
  expect(unwrapped((await install(box, "--cli", cli, "--scope", scope)).stdout)).toContain(step);
  expect((await doctor(box)).report).toContain(step);
});

const withJson = (fields: object) => (text: string) =>
  JSON.stringify({ ...JSON.parse(text || "{}"), ...fields });

test.each([
  ["codex", FILES.codex.user, withJson({ version: 1 }), '"version" key'],
  ["codex", FILES.codex.user, (text) => `\ufeff${text}`, "byte order mark"],
  [
    "codex",
    "~/.codex/config.toml",
    () => "[features]\r\nhooks = false # off\r\n",
    "switches Codex's hooks off",
  ],
  ["codex", "~/.codex/config.toml", () => "[features", "cannot be read"],
  ["gemini", FILES.gemini.project, withJson({ hooksConfig: { enabled: false } }), "hooks off"],
  ["gemini", FILES.gemini.user, withJson({ hooksConfig: { disabled: ["failproofai"] } }), "as disabled"],
  ["copilot", ".claude/settings.json", withJson({ disableAllHooks: true }), "hooks off"],
  ["copilot", FILES.copilot.user, (text) => `\ufeff${text}`, "byte order mark"],
  ["opencode", FILES.opencode.user, (text) => text.slice(0, -20), "syntax error"],
  ["opencode", FILES.opencode.user, (text) => text.split("\n")[0], "guards nothing"],
  [
    "pi",
    "~/.pi/agent/settings.json",
    withJson({ extensions: ["-extensions/failproofai.ts"] }),
    "extension off",
  ],
])("doctor fails when %s would skip our hooks because of %s (%#)", async (cli, file, change, cause) => {
  const box = new Sandbox();
  await install(box, "--cli", cli);
  box.write(file, change(box.exists(file) ? box.read(file) : ""));
  expect(await doctor(box)).toEqual({ exitCode: 1, report: expect.stringContaining(cause) });
});

test("a shim with other line endings is sound, and an edited one is reported until it is installed again", async () => {
  const box = new Sandbox();
  await install(box, "--cli", "pi");
  const text = box.read(FILES.pi.user);
  box.write(FILES.pi.user, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect(await doctor(box)).toEqual({ exitCode: 0, report: expect.not.stringContaining("edited") });
  box.write(FILES.pi.user, text.replace('"tool_call"', '"other"'));
  expect((await doctor(box)).report).toContain("has been edited");
  await install(box, "--cli", "pi");
  expect(box.read(FILES.pi.user)).toBe(text);
});
