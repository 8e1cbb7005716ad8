import { expect, test } from "bun:test";
import fc from "fast-check";
import { settingsToSave, tidied, valuesFor } from "../../ui/pages/policies/draft.ts";

const SCOPES = ["project", "local", "user"] as const;
const params: any = [{ name: "allow", default: ["a"] }];
const settings = fc.record(
  {
    mode: fc.constantFrom("enforce", "ask"),
    hint: fc.constantFrom("", "Ask me."),
    allow: fc.subarray(["a", "b"]),
  },
  { requiredKeys: [] },
);

test("after a save, the scope has the values that the form showed", () => {
  const files = fc.array(fc.option(settings), { minLength: 3, maxLength: 3 });
  const property = fc.property(files, fc.constantFrom(...SCOPES), settings, (written, scope, edits) => {
    const policyWith = (all: (object | null)[]): any => ({
      params,
      tunings: SCOPES.flatMap((name, index) => (all[index] ? [{ scope: name, values: all[index] }] : [])),
    });
    const shown = { ...valuesFor(policyWith(written), scope), ...edits };
    const toSave = settingsToSave(policyWith(written), scope, edits);
    fc.pre(Object.keys(toSave).length > 0);

    const index = SCOPES.indexOf(scope);
    const kept = Object.entries({ ...written[index], ...toSave }).filter(([, value]) => value !== null);
    const after = written.with(index, kept.length > 0 ? Object.fromEntries(kept) : null);
    expect(valuesFor(policyWith(after), scope)).toEqual(shown);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("only what was changed is written", () => {
  const policy: any = { params, tunings: [{ scope: "user", values: { hint: "Ask me.", mode: "ask" } }] };
  expect(settingsToSave(policy, "user", { mode: "ask", allow: ["b"] })).toEqual({ allow: ["b"] });
});

test("blank lines, stray spaces and empty patterns are dropped", () => {
  const typed = { allow: [" a \r", "", "  "], hint: " x ", patterns: [{ regex: "", label: "" }] };
  expect(tidied(typed)).toEqual({ allow: ["a"], hint: "x", patterns: [] });
});
