import { describe, expect, test } from "bun:test";
import { chmodSync, mkdirSync, readdirSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { ROTATE_AT_BYTES } from "../../src/activity/append.ts";
import { binary, Sandbox } from "../support/sandbox.ts";

const LOG = "~/.failproofai/hook-activity.jsonl";
const MIB = 1024 * 1024;
const SUDO = { tool_name: "Bash", tool_input: { command: "sudo ls" } };

describe("input", () => {
  function writeOfSize(box: Sandbox, path: string, bytes: number) {
    const fields = (content: string) => ({
      tool_name: "Write",
      tool_input: { file_path: box.path(path), content },
    });
    return fields("x".repeat(bytes - box.payload("PreToolUse", fields("")).length));
  }

  test("32 MiB is judged like any other call, and one byte more is refused", async () => {
    const box = new Sandbox();
    expect((await box.hook("PreToolUse", writeOfSize(box, "a.txt", 32 * MIB))).stdout).toBe("");
    expect((await box.hook("PreToolUse", writeOfSize(box, ".env", 32 * MIB))).reason).toContain(
      "block-env-files",
    );
    expect((await box.hook("PreToolUse", writeOfSize(box, "a.txt", 32 * MIB + 1))).reason).toContain(
      "32 MiB",
    );
  });

  test("endless input is refused under a cap on memory and time", async () => {
    const { stdout } = await new Sandbox().exec([
      "sh",
      "-c",
      'ulimit -d 2000000; ulimit -t 20; yes | "$0" --hook PreToolUse',
      binary,
    ]);
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason).toContain("32 MiB");
  });

  test.each(["", "{", "[]", "null"])(
    "%j is denied before a tool, and only reported elsewhere",
    async (stdin) => {
      const box = new Sandbox();
      expect((await box.hook("PreToolUse", {}, { stdin })).reason).toMatch(/could not be checked.*JSON/);
      for (const event of ["PostToolUse", "Stop", "UserPromptSubmit"]) {
        const { exitCode, json } = await box.hook(event, {}, { stdin });
        expect([exitCode, json]).toEqual([0, { systemMessage: expect.stringContaining("JSON") }]);
      }
      expect(box.read("~/.failproofai/hook.log")).toContain("could not be checked");
    },
  );

  test("nesting over 64 is denied, saying why", async () => {
    const box = new Sandbox();
    const nested = (depth: number) => `${"echo $(".repeat(depth)}ls${")".repeat(depth)}`;
    expect((await box.bash(nested(64))).stdout).toBe("");
    expect((await box.bash(nested(65))).reason).toContain("limit of 64");
    expect((await box.bash(nested(10_000))).reason).toContain("limit of 64");
  });

  test("invalid UTF-8 does not hide a command", async () => {
    const box = new Sandbox();
    const stdin = Buffer.from(box.payload("PreToolUse", { ...SUDO, note: "\u00ff\u00fe" }), "latin1");
    expect((await box.hook("PreToolUse", {}, { stdin })).reason).toContain("block-sudo");
  });

  test("a slow writer is waited for", async () => {
    const box = new Sandbox();
    const payload = box.payload("PreToolUse", SUDO);
    const script = '{ sleep 0.2; printf %s "$1"; sleep 0.3; printf %s "$2"; } | "$0" --hook PreToolUse';
    const { stdout } = await box.exec(["sh", "-c", script, binary, payload.slice(0, 30), payload.slice(30)]);
    expect(stdout).toContain("block-sudo");
  });
});

describe("the machine", () => {
  test("a .env or bunfig.toml in the working folder is ignored", async () => {
    const box = new Sandbox();
    box.write("bunfig.toml", 'preload = ["./exit.ts"]');
    box.write("exit.ts", "process.exit(0)");
    box.write("other/.failproofai/policies-config.json", { enabledPolicies: [] });
    box.write(".env", `CLAUDE_PROJECT_DIR=${box.path("other")}`);
    expect((await box.hook("PreToolUse", SUDO, { env: { CLAUDE_PROJECT_DIR: undefined } })).decision).toBe(
      "deny",
    );
  });

  test("a full disk costs only the log line", async () => {
    const box = new Sandbox();
    mkdirSync(box.path("~/.failproofai"));
    symlinkSync("/dev/full", box.path(LOG));
    expect((await box.bash("sudo ls")).reason).toContain("block-sudo");
  });

  test("so does a home that cannot be written", async () => {
    const box = new Sandbox();
    // Permissions do not stop root; a file in the folder's place stops everyone.
    box.write("~/.failproofai", "");
    expect((await box.bash("sudo ls")).reason).toContain("block-sudo");
  });

  test("without HOME the project's rules hold, and the user is told", async () => {
    const box = new Sandbox();
    const { decision, notice } = await box.hook("PreToolUse", SUDO, { env: { HOME: undefined } });
    expect([decision, notice]).toEqual(["deny", expect.stringContaining("HOME is not set")]);
  });

  test("a payload's cwd may have been deleted", async () => {
    const box = new Sandbox();
    expect((await box.bash("rm -rf ../..", { cwd: box.path("gone") })).reason).toContain("block-rm-rf");
  });

  test("paths may hold spaces, quotes, wildcards and other scripts", async () => {
    const box = new Sandbox({ homeName: "Zoë's home", projectName: '商店 "[x]" $y' }).initRepository();
    const found = await Promise.all(
      ['rm -rf "$PWD/../z"', 'rm -rf dist/* "$PWD/out"', "git push", "cat ~/.netrc", "rm .claude/*"].map(
        (command) => box.bash(command),
      ),
    );
    expect(found.map((run) => run.decision)).toEqual(["deny", "allow", "deny", "deny", "deny"]);
  });

  test("a git that hangs does not hang the hook", async () => {
    const box = new Sandbox().initRepository();
    chmodSync(box.write("~/bin/git", "#!/bin/sh\nexec sleep 50\n"), 0o755);
    const fields = { tool_name: "Bash", tool_input: { command: "git checkout a.ts" } };
    const run = await box.hook("PreToolUse", fields, { env: { PATH: `${box.home}/bin:${box.env.PATH}` } });
    expect(run.reason).toContain("block-git-data-loss");
  });
});

describe("state on disk", () => {
  test("1,000 hooks, 50 at a time, lose and mix no line across a rotation", async () => {
    const box = new Sandbox();
    box.write(LOG, `${" ".repeat(ROTATE_AT_BYTES - 200_000)}\n`);
    let next = 0;
    const worker = async () => {
      while (next < 1000) expect((await box.bash(`sudo job-${next++}`)).decision).toBe("deny");
    };
    await Promise.all(Array.from({ length: 50 }, worker));

    const files = readdirSync(box.path("~/.failproofai")).filter((name) => name.startsWith("hook-activity"));
    const lines = files
      .flatMap((name) => box.read(`~/.failproofai/${name}`).split("\n"))
      .filter((line) => line.trim());
    expect(files.length).toBeGreaterThan(1);
    expect(lines).toHaveLength(1000);
    expect(new Set(lines.map((line) => JSON.parse(line).input)).size).toBe(1000);
  });

  test("half a line, as a killed hook leaves it, does not swallow the next", async () => {
    const box = new Sandbox();
    box.write(LOG, '{"id":"cut sho');
    await box.bash("sudo ls");
    expect(JSON.parse(box.read(LOG).split("\n")[1]).policyName).toBe("block-sudo");
  });

  test("the oldest archives, idle sessions and a long hook.log are cleared away", async () => {
    const box = new Sandbox();
    for (let index = 100; index < 140; index++) {
      truncateSync(box.write(`~/.failproofai/hook-activity.${index}0000000000-1.jsonl`, ""), ROTATE_AT_BYTES);
    }
    box.write(LOG, `${" ".repeat(ROTATE_AT_BYTES)}\n`);
    box.write("~/.failproofai/hook.log", " ".repeat(MIB));
    box.write("~/.failproofai/sessions/idle/told-x", "");
    utimesSync(box.path("~/.failproofai/sessions/idle"), 0, 0);
    box.configure("{");
    await box.bash("sudo ls");

    const archives = readdirSync(box.path("~/.failproofai")).filter((name) =>
      name.startsWith("hook-activity."),
    );
    expect(archives).toHaveLength(32);
    expect(archives).not.toContain("hook-activity.1000000000000-1.jsonl");
    expect(box.read("~/.failproofai/hook.log").length).toBeLessThan(1000);
    expect(box.exists("~/.failproofai/sessions/idle")).toBe(false);
    await box.hook("SessionEnd");
    expect(readdirSync(box.path("~/.failproofai/sessions"))).toEqual([]);
  });
});
