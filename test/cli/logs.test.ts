import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { entryAt, jsonLines, originalLineAt } from "../support/activity.ts";
import { binary, Sandbox } from "../support/sandbox.ts";

const LOG = "~/.failproofai/hook-activity.jsonl";

function boxWith(...entries: object[]) {
  const box = new Sandbox();
  box.write(LOG, jsonLines(entries));
  return box;
}

async function inputs(box: Sandbox, ...args: string[]) {
  const { entries } = JSON.parse((await box.run(["logs", "--json", ...args])).stdout);
  return entries.map((entry: any) => entry.input);
}

test("what the hook refused is listed newest first, one line each, with its secret redacted", async () => {
  const box = new Sandbox();
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  await box.bash("sudo ls");
  await box.bash(`sudo deploy ${token}\nls`);
  const { stdout } = await box.run(["logs"]);
  expect(stdout.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/ deny +block-sudo +shop +sudo deploy .*REDACTED.*\\nls$/),
    expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}\w{10} {2}deny .* sudo ls$/),
  ]);
});

test("each flag filters", async () => {
  const box = new Sandbox();
  const flags = {
    "--decision=ask": { decision: "ask" },
    "--mode=observe": { mode: "observe" },
    "--policy=block-helm": { policyName: "block-helm" },
    "--session=abc": { sessionId: "abcdef" },
    "--project=.": { project: box.project },
    "--project=blog": { project: "/home/dev/blog" },
    "--cli=codex": { agent: "codex" },
    "--event=Stop": { eventType: "Stop" },
    "--search=friday": { reason: "Not on a Friday." },
    "--since=1h": { timestamp: new Date().toISOString() },
  } as const;
  const old = { timestamp: "2020-01-01T00:00:00.000Z" };
  box.write(
    LOG,
    jsonLines(Object.entries(flags).map(([input, fields], n) => entryAt(n, { ...old, ...fields, input }))),
  );
  for (const flag of Object.keys(flags)) expect(await inputs(box, flag)).toEqual([flag]);
});

test("pages, with the way to the next one kept out of a pipe", async () => {
  const box = boxWith(entryAt(1), entryAt(2), entryAt(3));
  expect(await inputs(box, "-n", "2", "--page", "2")).toEqual([entryAt(1).input]);
  const { stdout, stderr } = await box.run(["logs", "-n", "2"]);
  expect(stdout.trimEnd().split("\n")).toHaveLength(2);
  expect(stderr).toContain("--page 2");
});

test("an id shows its entry in full, in local time, with the way through", async () => {
  const entry = entryAt(1);
  const { stdout } = await boxWith(entry).run(["logs", entry.id], { env: { TZ: "Asia/Tokyo" } });
  for (const text of ["2026-03-01 09:00:01", entry.reason, `failproofai allow ${entry.id}`]) {
    expect(stdout).toContain(text);
  }
});

test("the original's entries are shown by their reason", async () => {
  const box = new Sandbox();
  box.write("~/.failproofai/cache/hook-activity/current.jsonl", jsonLines([originalLineAt(1)]));
  expect((await box.run(["logs"])).stdout).toMatch(/deny +block-sudo +shop +original 1\n$/);
});

test("escape sequences in any field are shown, not obeyed", async () => {
  const text = "\x1b]0;title\x07\x1b[2J\r\x9b1m\u202e";
  const entry = entryAt(1, { input: text, reason: text, policyName: text, project: text, sessionId: text });
  for (const args of [[], [entry.id], ["--json"]]) {
    const { stdout } = await boxWith(entry).run(["logs", ...args]);
    expect(stdout).toContain("]0;title");
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
});

test("an empty result is no error, and says why it is empty", async () => {
  const box = new Sandbox();
  expect(await box.run(["logs"])).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("doctor"),
  });
  expect((await box.run(["logs", "--policy", "block-suod"])).stderr).toContain('Did you mean "block-sudo"?');
  expect(JSON.parse((await box.run(["logs", "--json"])).stdout)).toEqual({ entries: [], hasMore: false });
});

test.each([
  ["--since=lately", "30m, 12h, 7d"],
  ["--decision=denied", "deny, ask"],
  ["--limit=0", "whole number"],
  ["no-such-id", "No log entry"],
])("%s is a mistake that is named", async (arg, says) => {
  expect(await new Sandbox().run(["logs", arg])).toEqual({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining(says),
  });
});

test("--follow prints the latest entries, then new ones, across a rotation", async () => {
  const box = boxWith(entryAt(1), entryAt(2));
  await using child = Bun.spawn([binary, "logs", "--follow", "--json"], { env: box.env, stdout: "pipe" });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  let output = "";
  const waitFor = async (text: string) => {
    while (!output.includes(text)) {
      const { value, done } = await reader.read();
      if (done) throw new Error(`It ended before ${text}`);
      output += value;
    }
  };
  await waitFor("install-2");
  await box.bash("sudo before");
  renameSync(box.path(LOG), box.path("~/.failproofai/hook-activity.1770000000000-1.jsonl"));
  await box.bash("sudo after");
  await waitFor("sudo after");
  const seen = output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).input);
  expect(seen).toEqual([entryAt(1).input, entryAt(2).input, "sudo before", "sudo after"]);
});
