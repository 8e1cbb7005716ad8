import { allow, instruct } from "../../engine/decision.ts";
import type { Command } from "../../shell/command.ts";
import { running } from "../../shell/queries.ts";
import { BEFORE_SHELL, type Detector } from "./detector.ts";

const WRITERS = ["cat", "tee", "echo", "printf"];

export default {
  name: "prefer-write-over-heredoc",
  title: "Writes a file through the shell",
  description:
    "A file written with a heredoc or `echo` shows no diff, and the shell may expand what is in it.",
  recommends: "Write",
  match: { ...BEFORE_SHELL, programs: WRITERS },

  fn({ commands }) {
    const [file] = running(commands, ...WRITERS)
      .filter((command) => spelledOut(command).trim().includes("\n"))
      .flatMap(({ files }) =>
        files.filter(({ action, path }) => action === "write" && !path?.startsWith("/dev/")),
      );
    return file ? instruct(`The Write tool could write ${file.text}.`) : allow();
  },

  examples: () => ({
    catches: [
      "cat > a.py <<'EOF'\nimport os\nprint(1)\nEOF",
      "tee a.txt <<EOF\none\ntwo\nEOF",
      'echo "one\ntwo" > a.txt',
    ],
    passes: [
      "git commit -m \"$(cat <<'EOF'\nFix\n\nWhy\nEOF\n)\"",
      "python3 - <<EOF\nimport os\nprint(1)\nEOF",
      "echo dist >> .gitignore",
      "npm test | tee out.txt",
    ],
  }),
} satisfies Detector;

function spelledOut({ program, args, input }: Command): string {
  return program === "cat" || program === "tee"
    ? (input?.text ?? "")
    : args.map(({ text }) => text).join(" ");
}
