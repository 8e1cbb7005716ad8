import { describe, expect, test } from "bun:test";
import { appendFileSync, renameSync, rmSync } from "node:fs";
import fc from "fast-check";
import { type ActivityFilter, matchesFilter } from "../../src/activity/filter.ts";
import { followActivity } from "../../src/activity/follow.ts";
import { BLOCK_BYTES } from "../../src/activity/lines.ts";
import { findActivityEntry, readActivity, readActivityPage } from "../../src/activity/read.ts";
import { entryAt, jsonLines, originalLineAt } from "../support/activity.ts";
import { Sandbox } from "../support/sandbox.ts";

const CURRENT = "~/.failproofai/hook-activity.jsonl";
const ORIGINAL = "~/.failproofai/cache/hook-activity";
const archive = (n: number) => `~/.failproofai/hook-activity.${1770000000000 + n}-1.jsonl`;
const all = (box: Sandbox, filter?: ActivityFilter) => [...readActivity(box.home, filter)];

function boxWith(content: string | object[]) {
  const box = new Sandbox();
  box.write(CURRENT, typeof content === "string" ? content : jsonLines(content));
  return box;
}

describe("reading", () => {
  test("a home with no log, or no home, has no entries", () => {
    expect(all(new Sandbox())).toEqual([]);
    expect([...readActivity("/dev/null")]).toEqual([]);
  });

  test("every entry comes back once, newest first, wherever blocks and files end", () => {
    const line = fc.record({ length: fc.nat(BLOCK_BYTES / 8), char: fc.constantFrom("x", "é", "😀", "\n") });
    const files = fc.array(fc.array(line, { maxLength: 20, size: "max" }), { minLength: 1, maxLength: 3 });
    const property = fc.property(files, (shapes) => {
      const box = new Sandbox();
      let n = 0;
      const written = shapes.flatMap((lines, index) => {
        const entries = lines.map(({ length, char }) => entryAt(n++, { reason: char.repeat(length) }));
        box.write(index === shapes.length - 1 ? CURRENT : archive(index), jsonLines(entries));
        return entries;
      });
      expect(all(box)).toEqual(written.reverse());
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test.each([
    ["a torn line", '{"id":"abc","timest'],
    ["lines that are no entries", 'null\n[]\n42\n{}\n{"decision":"deny","timestamp":"soon"}'],
    ["blank lines", "\n\r\n"],
    ["zeros left by a crash", "\0".repeat(BLOCK_BYTES * 3 + 7)],
  ])("%s cost nothing else", (_, junk) => {
    const box = boxWith(`${jsonLines([entryAt(1)])}${junk}\n${jsonLines([entryAt(2)])}${junk}`);
    expect(all(box)).toEqual([entryAt(2), entryAt(1)]);
  });

  test("a log saved by an editor, with a BOM, CRLF and no last line break, reads the same", () => {
    const box = boxWith(`\uFEFF${JSON.stringify(entryAt(1))}\r\n${JSON.stringify(entryAt(2))}`);
    expect(all(box)).toEqual([entryAt(2), entryAt(1)]);
  });

  test("a rotation in the middle of reading repeats nothing", () => {
    const box = boxWith([entryAt(2), entryAt(3)]);
    box.write(archive(1), jsonLines([entryAt(1)]));
    const reader = readActivity(box.home);
    const first = reader.next().value;
    renameSync(box.path(CURRENT), box.path(archive(2)));
    expect([first, ...reader]).toEqual([entryAt(3), entryAt(2), entryAt(1)]);
  });

  test("pages", () => {
    const { home } = boxWith([1, 2, 3, 4].map((n) => entryAt(n)));
    expect(readActivityPage(home, {}, { limit: 2 })).toEqual({
      entries: [entryAt(4), entryAt(3)],
      hasMore: true,
    });
    expect(readActivityPage(home, {}, { limit: 2, offset: 2 })).toEqual({
      entries: [entryAt(2), entryAt(1)],
      hasMore: false,
    });
  });

  test("an id is looked up whole, and not where a reason mentions it", () => {
    const { home } = boxWith([entryAt(10), entryAt(11, { reason: entryAt(10).id })]);
    expect(findActivityEntry(home, entryAt(10).id.toUpperCase())).toEqual(entryAt(10));
    expect(findActivityEntry(home, "0000")).toBeUndefined();
    expect(findActivityEntry(home, "")).toBeUndefined();
  });
});

describe("filters", () => {
  const entries = [
    entryAt(0),
    entryAt(1, { decision: "instruct", policyName: "warn-git-amend", eventType: "Stop" }),
    entryAt(2, { mode: "observe", policyName: ".failproofai-user/No-Fridays", agent: "codex" }),
    entryAt(3, { sessionId: "abc-123", project: "/home/dev/shop-old", cwd: "/home/dev/shop-old/api" }),
    entryAt(4, { input: 'echo "ÄRGER" \\ [x]' }),
  ];

  test.each<[ActivityFilter, number[]]>([
    [{ decision: "instruct" }, [1]],
    [{ mode: "observe" }, [2]],
    [{ policy: "failproofai/Warn-Git-Amend" }, [1]],
    [{ policy: "no-fridays" }, [2]],
    [{ policy: ".failproofai-user/No-Fridays" }, [2]],
    [{ policy: "block" }, []],
    [{ session: "ABC" }, [3]],
    [{ project: "/home/dev/shop" }, [4, 2, 1, 0]],
    [{ project: "/home/dev/shop-old/api" }, [3]],
    [{ project: "shop-old" }, [3]],
    [{ agent: "codex" }, [2]],
    [{ event: "stop" }, [1]],
    [{ since: new Date(entryAt(3).timestamp) }, [4, 3]],
    [{ search: '"ärger" \\ [' }, [4]],
    [{ search: "toolu_" }, []],
    [{ decision: "deny", agent: "claude", project: "shop" }, [4, 0]],
  ])("%j", (filter, expected) => {
    expect(all(boxWith(entries), filter)).toEqual(expected.map((n) => entries[n]));
  });

  test("the shortcut that skips parsing never hides a match", () => {
    const text = fc.string({
      unit: fc.constantFrom(...'aAkiİKß"\\/.*\n\u001b😀 '),
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(fc.array(text, { minLength: 10 }), text, (inputs, search) => {
      const written = inputs.map((input, n) => entryAt(n, { input, reason: "" }));
      const expected = written.filter((entry) => matchesFilter(entry, { search })).reverse();
      expect(all(boxWith(written), { search })).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test("one line written under a wrong clock does not end a search by time", () => {
    const box = boxWith([entryAt(100), entryAt(1), entryAt(101)]);
    expect(all(box, { since: new Date(entryAt(50).timestamp) })).toEqual([entryAt(101), entryAt(100)]);
  });
});

describe("the original's history", () => {
  test("is merged in by time, without its allowed calls", () => {
    const box = boxWith([entryAt(3, { reason: "own 3" }), entryAt(6, { reason: "own 6" })]);
    box.write(`${ORIGINAL}/page-1770000000000-9.jsonl`, jsonLines([originalLineAt(1)]));
    box.write(`${ORIGINAL}/page-1770000000000-10.jsonl`, jsonLines([originalLineAt(2)]));
    const allowed = originalLineAt(5, { decision: "allow", policyName: null, reason: null });
    box.write(`${ORIGINAL}/current.jsonl`, jsonLines([originalLineAt(4), allowed]));
    box.write(`${ORIGINAL}/stats.json`, { totalEvents: 4 });
    expect(all(box).map(({ reason }) => reason)).toEqual([
      "own 6",
      "original 4",
      "own 3",
      "original 2",
      "original 1",
    ]);
  });

  test("gets our names, a lasting id, and no secrets", () => {
    const box = new Sandbox();
    const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    box.write(
      `${ORIGINAL}/current.jsonl`,
      jsonLines([originalLineAt(1, { integration: "codex", reason: token })]),
    );
    const [entry] = all(box, { policy: "block-sudo" });
    expect(entry).toMatchObject({
      agent: "codex",
      timestamp: entryAt(1).timestamp,
      project: "/home/dev/shop",
    });
    expect(entry.reason).toContain("REDACTED");
    expect(findActivityEntry(box.home, entry.id)).toEqual(entry);
    expect(all(box, { search: token })).toEqual([]);
  });
});

describe("following", () => {
  test("gives each new entry once, from a log that does not exist yet", () => {
    const box = new Sandbox();
    const poll = followActivity(box.home, { decision: "deny" });
    expect(poll()).toEqual([]);
    box.write(CURRENT, jsonLines([entryAt(1), entryAt(2, { decision: "ask" }), entryAt(3)]));
    expect(poll()).toEqual([entryAt(1), entryAt(3)]);
    expect(poll()).toEqual([]);
  });

  test("loses nothing, wherever writes are cut and files are rotated", () => {
    const step = fc.record({ cut: fc.nat(300), pollsMidway: fc.boolean(), rotates: fc.boolean() });
    const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      const box = boxWith([entryAt(99)]);
      const poll = followActivity(box.home);
      const seen = steps.flatMap(({ cut, pollsMidway, rotates }, n) => {
        const line = jsonLines([entryAt(n)]);
        appendFileSync(box.path(CURRENT), line.slice(0, cut));
        const found = pollsMidway ? poll() : [];
        appendFileSync(box.path(CURRENT), line.slice(cut));
        if (rotates) renameSync(box.path(CURRENT), box.path(archive(n)));
        return found;
      });
      expect([...seen, ...poll()]).toEqual(steps.map((_, n) => entryAt(n)));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("starts again when the log is deleted", () => {
    const box = boxWith([entryAt(1), entryAt(2)]);
    const poll = followActivity(box.home);
    rmSync(box.path(CURRENT));
    box.write(CURRENT, jsonLines([entryAt(3)]));
    expect(poll()).toEqual([entryAt(3)]);
  });
});
