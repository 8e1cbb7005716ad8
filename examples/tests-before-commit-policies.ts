// Refuses a commit unless the tests have passed since the agent last changed a file.
// Every hook call is a new process, so what must be remembered goes into a file.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { allow, type Command, customPolicies, deny, gitCalls } from "failproofai";

function isTestRun(command: Command, testCommands: readonly string[]): boolean {
  if (command.helpOnly || command.background) return false;
  const words = [command.program, ...command.args.map((arg) => arg.value)];
  return testCommands.some((test) => test.split(" ").every((word, index) => word === words[index]));
}

customPolicies.add({
  name: "require-tests-before-commit",
  description: "The tests must pass between the last change and a commit.",
  // Claude Code sends PostToolUse only for a call that succeeded. The other agents send it after a failed
  // command too, so there this shows only that the tests were run.
  match: { events: ["PreToolUse", "PostToolUse"], tools: ["Bash", "Edit", "Write"] },
  params: {
    testCommands: {
      type: "string[]",
      default: ["npm test", "npm run test", "pytest", "go test", "cargo test"],
    },
  },
  fn({ eventType, commands, files, projectRoot, session, toolInput, params }) {
    const stamp = join(tmpdir(), `tests-passed-${Bun.hash(`${projectRoot} ${session.sessionId}`)}`);
    const isInProject = (path = projectRoot) => `${path}/`.startsWith(`${projectRoot}/`);

    if (eventType === "PostToolUse") {
      // The call's exit code is that of its last command, so `npm test | tail` and `npm test || true` show nothing.
      const last = commands.at(-1);
      const runsTests = last && isTestRun(last, params.testCommands) && !toolInput?.run_in_background;
      const changesProject = files.some(
        ({ action, path }) => (action === "write" || action === "delete") && isInProject(path),
      );
      if (runsTests) writeFileSync(stamp, "");
      else if (changesProject) rmSync(stamp, { force: true });
      return allow();
    }

    const commits = gitCalls(commands, "commit").some(({ dir }) => isInProject(dir));
    if (!commits || existsSync(stamp)) return allow();
    return deny(
      "The tests have not passed since the last change. Run them in a call of their own, without a pipe.",
    );
  },
  examples: {
    catches: ["git commit -am 'Fix the total'", "npm test; git commit -m 'Fix the total'"],
    passes: ["npm test", "git log --grep commit", "cd /tmp/experiment && git commit -m init"],
  },
});
