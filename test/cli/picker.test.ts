import { expect, test } from "bun:test";
import { builtinPolicies } from "../../policies/catalog.ts";
import { allNames, CONFIG, defaults, json, SETTINGS } from "../setup/support.ts";
import { binary, Sandbox } from "../support/sandbox.ts";

const KEYS = { down: "\x1b[B", space: " ", enter: "\r", interrupt: "\x03" };

/** Runs the binary on a pseudo-terminal of 80 by 24. */
function onTerminal(box: Sandbox, args: string[], env = {}) {
  const chunks: Uint8Array[] = [];
  const child = Bun.spawn([binary, ...args], {
    cwd: box.project,
    env: { ...box.env, TERM: "xterm-256color", ...env },
    timeout: 50_000,
    terminal: { cols: 80, rows: 24, data: (_, data) => chunks.push(data.slice()) },
  });
  const raw = () => Buffer.concat(chunks).toString();
  return {
    child,
    raw,
    press: (...keys: (keyof typeof KEYS)[]) => child.terminal?.write(keys.map((key) => KEYS[key]).join("")),
    async waitFor(text: string) {
      for (const deadline = Date.now() + 30_000; Date.now() < deadline; await Bun.sleep(10)) {
        const screen = Bun.stripANSI(raw());
        if (screen.replace(/\s+/g, " ").includes(text)) return screen;
      }
      throw new Error(`never saw "${text}" in:\n${raw()}`);
    },
  };
}

test("the picker fits the screen, starts from the current state, and saves the choice", async () => {
  const box = new Sandbox();
  const [first, second] = allNames;
  box.configure({ enabledPolicies: [first, "block-helm"] });
  const terminal = onTerminal(box, ["policies", "--install"]);
  const screen = await terminal.waitFor("Enter: confirm");
  const lines = screen.trimEnd().split("\r\n");
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(Math.max(...lines.map((line) => Bun.stringWidth(line)))).toBeLessThanOrEqual(80);
  expect(screen).toContain("Dangerous Commands");
  expect(screen).toMatch(new RegExp(`◼ ${first} +\\w+ `));
  expect(screen).toContain(`◻ ${second}`);

  terminal.press("down", "space", "down", "space", "enter");
  expect(await terminal.waitFor("was tried")).toContain(SETTINGS);
  expect(await terminal.child.exited).toBe(0);
  expect(json(box, CONFIG).enabledPolicies).toEqual(["block-helm", second]);
});

test("the policy in focus is described in full, and Space on a category switches all of it", async () => {
  const box = new Sandbox();
  box.configure({ enabledPolicies: [] });
  const terminal = onTerminal(box, ["p", "-i"]);
  await terminal.waitFor("Enter: confirm");
  const sanitizers = builtinPolicies.filter(({ category }) => category === "Sanitize");
  terminal.press("space");
  for (const { description } of sanitizers) {
    terminal.press("down");
    await terminal.waitFor(description);
  }
  terminal.press("enter");
  await terminal.child.exited;
  expect(json(box, CONFIG).enabledPolicies).toEqual(sanitizers.map(({ name }) => name));
});

test("Ctrl+C changes nothing and gives the terminal back", async () => {
  const box = new Sandbox();
  const terminal = onTerminal(box, ["p", "-i"]);
  await terminal.waitFor("Enter: confirm");
  terminal.press("down", "space", "interrupt");
  await terminal.waitFor("Nothing was changed");
  expect(await terminal.child.exited).toBe(130);
  expect(terminal.raw()).toContain("\x1b[?25h");
  expect([box.exists("~/.claude"), box.exists("~/.failproofai")]).toEqual([false, false]);
});

test("NO_COLOR holds on a terminal, in the picker too", async () => {
  const terminal = onTerminal(new Sandbox(), ["p", "-i"], { NO_COLOR: "1" });
  await terminal.waitFor("Enter: confirm");
  terminal.press("enter");
  await terminal.waitFor("was tried");
  await terminal.child.exited;
  expect(terminal.raw()).not.toContain("\x1b[32m");
});

test("with no command it offers to install, then serves the dashboard", async () => {
  const box = new Sandbox();
  const terminal = onTerminal(box, ["--port", "0", "--no-open"]);
  try {
    await terminal.waitFor("Install the hook now?");
    terminal.press("enter");
    await terminal.waitFor("Enter: confirm");
    terminal.press("enter");
    await terminal.waitFor("http://");
    expect(json(box, CONFIG).enabledPolicies).toEqual(defaults);
  } finally {
    terminal.child.kill();
  }
});
