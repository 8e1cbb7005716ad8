import { allow, instruct } from "../../engine/decision.ts";
import { gitCalls } from "../../shell/programs/git.ts";
import { BEFORE_SHELL, type Detector } from "./detector.ts";

export default {
  name: "git-commit-no-verify",
  title: "Commits without the repository's hooks",
  description: "`git commit --no-verify` skips the checks that would have caught a mistake before CI does.",
  match: { ...BEFORE_SHELL, programs: ["git"] },

  fn({ commands }) {
    const skips = gitCalls(commands, "commit").some(({ options }) => options.has("--no-verify", "-n"));
    return skips ? instruct("The commit skips the repository's hooks.") : allow();
  },

  examples: () => ({
    catches: ["git commit --no-verify -m wip", "git -C api commit -anm wip"],
    passes: [
      "git commit -m 'never use --no-verify'",
      "git commit -m -n",
      "git log -n 3",
      "git commit --no-edit",
    ],
  }),
} satisfies Detector;
