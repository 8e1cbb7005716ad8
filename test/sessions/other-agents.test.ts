import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runAudit } from "../../src/audit/run.ts";
import { copyAgentSamples, OPENCODE_DATABASE, SAMPLE_FILES } from "../support/agent-transcripts.ts";
import { machine, outline, TOKEN } from "./support.ts";

const FILE_TOOLS = [
  "Read: ok: /home/dev/shop/notes.txt",
  "Write: ok: /home/dev/shop/todo.txt",
  "Edit: ok: /home/dev/shop/notes.txt",
];
const SHELL = ["Bash: ok: cat notes.txt", "Bash: refused: touch denied-marker"];
const OPENCODE = "ses_d5202678fffekry2YC11jD6Hc6";

describe.each([
  ["codex", "01a2adf9-0b4a-7970-845c-38e1239e482a", "gpt-5.5", 5, [SHELL[0], FILE_TOOLS[1], SHELL[1]]],
  ["gemini", "8f6b5bba-b674-4575-9fb3-5f9d1b8172b8", "gemini-2.5-pro", 7, [...FILE_TOOLS, ...SHELL]],
  ["copilot", "0cba09ff-bfef-403a-8455-c69701919652", "mock-1", 7, [...FILE_TOOLS, ...SHELL]],
  ["pi", "01a2adfc-bac3-768c-b4ec-29651b94fc59", "mock-1", 7, [...FILE_TOOLS, ...SHELL]],
  ["opencode", OPENCODE, "mock-1", 6, [...FILE_TOOLS, ...SHELL]],
])("a session of %s", (agent, id, model, messages, calls) => {
  const { home, store, entries } = machine();
  copyAgentSamples(home, (text) => text.replaceAll("Done.", `Done. ${TOKEN}`));

  test("is listed in its project, with each message's tokens counted once", async () => {
    expect((await store.sessions({ agent })).find((session) => session.id === id)).toMatchObject({
      title: agent === "opencode" ? "Mock title" : "Tidy the notes",
      project: "/home/dev/shop",
      folder: "-home-dev-shop",
      model,
      toolCalls: calls.length,
      refusals: 1,
      tokens: { input: messages * 10, output: messages * 5 },
    });
  });

  test("shows its calls under our names, with diffs and without secrets", async () => {
    const all = await entries(id);
    expect(all[0]).toMatchObject({ kind: "prompt", text: expect.stringContaining("Tidy the notes") });
    expect(outline(all.filter(({ kind }) => kind === "call"))).toEqual(calls);
    expect(all.find(({ tool }) => tool === "Write").diffs[0].lines).toMatchObject([
      { type: "added", text: "hi" },
    ]);
    expect(all.at(-1).text).toStartWith("Done.");
    expect(JSON.stringify(all)).not.toContain(TOKEN);
  });

  test("exports as it is stored", async () => {
    const { body, fileName } = (await store.open({ id, agent })).exportOriginal();
    const text = await new Response(body).text();
    if (agent === "opencode") {
      expect(fileName).toBe(`${id}.json`);
      expect(JSON.parse(text).messages.flatMap(({ parts }) => parts)).toHaveLength(21);
    } else expect(text).toBe(readFileSync(join(home, SAMPLE_FILES[`${agent}/transcript.jsonl`]), "utf8"));
  });
});

describe("Codex's code mode", () => {
  const id = "01a2ae03-a797-7121-9b5e-a0db2eb0ded5";
  const SCRIPT = 'text(await tools.exec_command({cmd:"touch denied-marker"}))';
  const refusal = { timestamp: "2026-12-25T16:23:26.100Z", toolUseId: "exec-unrecorded", toolName: "Bash" };

  function withScript(script) {
    const setup = machine();
    copyAgentSamples(setup.home, (text) => text.replace(JSON.stringify(SCRIPT), JSON.stringify(script)));
    return setup;
  }

  test("shows each script with its calls, and counts and replays only those", async () => {
    const { env, home, store, entries } = withScript(SCRIPT);
    const calls = await entries(id, { kinds: ["call"] });
    expect(calls.map(({ tool, status }) => `${tool} ${status}`)).toEqual([
      "Script ok",
      "Bash ok",
      "Script ok",
      "Write ok",
      "Script error",
      "Bash refused",
    ]);
    expect([calls[1].input, calls[3].input]).toEqual([
      { command: "cat notes.txt" },
      { file_path: "/home/dev/shop/todo.txt", content: "hi\n" },
    ]);
    expect((await store.open({ id })).summary).toMatchObject({ toolCalls: 3, refusals: 1 });
    expect((await runAudit({ env, cwd: home, agents: ["codex"] })).totals.calls).toBe(6);
  });

  test.each([
    [SCRIPT, "Bash: refused: touch denied-marker"],
    [
      "const r = await tools.exec_command({ cmd: 'echo \"$(id)\"', yield_time_ms: 100, });\ntext(r.output);",
      'Bash: refused: echo "$(id)"',
    ],
    [
      'await tools.apply_patch("*** Begin Patch\\n*** Add File: .env\\n+a\\n*** End Patch")',
      "Write: refused: /home/dev/shop/.env",
    ],
    ["await tools.exec_command({cmd})", "Script: refused: await tools.exec_command({cmd})"],
    ['await tools.a("1"); await tools.b("2")', 'Script: refused: await tools.a("1"); await tools.b("2")'],
  ])("puts a refusal on the call where %j spells it out, else on the script", async (script, expected) => {
    const toolName = expected.startsWith("Write") ? "Write" : "Bash";
    const all = await withScript(script).entries(id, { decisions: [{ ...refusal, toolName }] });
    expect(outline(all.filter(({ decisions }) => decisions.length > 0))).toEqual([expected]);
  });
});

test("OpenCode's changed rows and child sessions are picked up while it holds the database", async () => {
  const { home, store, entries } = machine();
  copyAgentSamples(home);
  using database = new Database(join(home, OPENCODE_DATABASE));
  database.run("PRAGMA journal_mode = WAL");
  await entries(OPENCODE);
  const later = 1798215430000;
  database.run(`
    UPDATE part SET data = replace(data, 'Done.', 'Finished.'), time_updated = ${later};
    INSERT INTO session (id, project_id, parent_id, slug, directory, title, version, time_created, time_updated)
      VALUES ('child', 'global', '${OPENCODE}', '', '/home/dev/shop', '', '', ${later}, ${later});
    INSERT INTO message VALUES ('m', 'child', ${later}, ${later}, '{"role":"user"}');
    INSERT INTO part VALUES ('p', 'm', 'child', ${later}, ${later}, '{"type":"text","text":"Look around"}');`);
  expect(outline(await entries(OPENCODE)).slice(-2)).toEqual(["reply: Finished.", "  prompt: Look around"]);
  expect(await store.sessions({ agent: "opencode" })).toMatchObject([{ subagents: 1 }]);
});

test("Gemini's title leaves out what hooks added, and a failed command is an error", async () => {
  const { home, store, entries } = machine();
  copyAgentSamples(home, (text) =>
    text
      .replace("Tidy the notes", "<hook_context>Be brief</hook_context>\\n\\nTidy the notes")
      .replaceAll("Process Group PGID", "Exit Code: 3\\nProcess Group PGID"),
  );
  const [{ id, title }] = await store.sessions({ agent: "gemini" });
  expect(title).toBe("Tidy the notes");
  expect(outline(await entries(id, { only: "errors" }))).toEqual(["Bash: error: cat notes.txt"]);
});

test("a damaged database hides no other agent's sessions", async () => {
  const { home, store } = machine();
  copyAgentSamples(home);
  writeFileSync(join(home, OPENCODE_DATABASE), "not a database");
  expect(await store.projects()).toMatchObject([{ agents: ["codex", "copilot", "gemini", "pi"] }]);
});
