// Has a model judge edits to tests, which no pattern can do. It needs `llm` in the config, or
// FAILPROOFAI_LLM_API_KEY, and so do its examples.
import { allow, ask, customPolicies, llm } from "failproofai";

const QUESTION =
  "Does this edit weaken a test, by skipping it, dropping an assertion or loosening what it expects?";

customPolicies.add({
  name: "judge-test-edits",
  description: "Asks you before the agent weakens a test.",
  match: { events: ["PreToolUse"], tools: ["Edit"] },
  params: { globs: { type: "string[]", default: ["**/*.{test,spec}.*", "**/test_*.py", "**/*_test.go"] } },
  async fn({ files, toolInput, params }) {
    // The cheap check comes first: a request takes seconds.
    const test = files.find(
      ({ path }) => path && params.globs.some((glob) => new Bun.Glob(glob).match(path)),
    );
    if (!test) return allow();

    // If the model cannot be reached this throws: the edit goes through, and you are told.
    const { yes, reason } = await llm.yesNo(QUESTION, JSON.stringify(toolInput, null, 2).slice(0, 20_000));
    return yes ? ask(`This edit seems to weaken ${test.text}. ${reason}`) : allow();
  },
  examples: {
    catches: [
      {
        tool: "Edit",
        input: {
          file_path: "cart.test.ts",
          old_string: 'test("adds tax"',
          new_string: 'test.skip("adds tax"',
        },
      },
    ],
    passes: [
      {
        tool: "Edit",
        input: { file_path: "cart.test.ts", old_string: 'test("ads tax"', new_string: 'test("adds tax"' },
      },
      { tool: "Edit", input: { file_path: "cart.ts", old_string: "0.19", new_string: "0.21" } },
    ],
  },
});
