import { allow, instruct } from "../../engine/decision.ts";
import type { Command, FileAccess, FileAction } from "../../shell/command.ts";
import { running } from "../../shell/queries.ts";
import { BEFORE_SHELL, type Detector } from "./detector.ts";

const EDITORS = ["sed", "gsed", "awk", "gawk"];

export default {
  name: "prefer-edit-over-sed-awk",
  title: "Edits a file with sed or awk",
  description: "`sed -i` and `awk` show no diff, and say nothing when the pattern did not match.",
  recommends: "Edit",
  match: { ...BEFORE_SHELL, programs: EDITORS },

  fn({ commands }) {
    // One script over many files is what these programs are good at.
    const [editor, ...others] = running(commands, ...EDITORS).filter((command) =>
      editsOneFile(command, commands),
    );
    const isRepeated = others.some(({ text }) => text === editor?.text);
    return editor && !isRepeated ? instruct(`The Edit tool could do what \`${editor.text}\` does.`) : allow();
  },

  examples: () => ({
    catches: [
      "sed -i 's/0/1/' cart.js",
      "sed -i '' -e '3d' cart.js",
      "awk 'NR != 3' cart.js > tmp && mv tmp cart.js",
    ],
    passes: [
      "sed -n 1,20p cart.js",
      "sed -i s/a/b/ src/*.ts",
      "find . -name '*.ts' | xargs sed -i s/a/b/",
      "for f in a b; do sed -i s/a/b/ $f; done",
      "awk '{print $1}' data.csv > names.txt",
    ],
  }),
} satisfies Detector;

/** In place, or into a copy that is then moved back. */
function editsOneFile({ files, wrappers, output }: Command, commands: readonly Command[]): boolean {
  if (wrappers.length > 0 || files.some(({ glob }) => glob)) return false;
  if (output !== "file") return pathsOf(files, "write").length === 1;
  const moves = running(commands, "mv").flatMap((command) => command.files);
  return pathsOf(files, "read").some((path) => pathsOf(moves, "write").includes(path));
}

function pathsOf(files: readonly FileAccess[], wanted: FileAction): string[] {
  return files.flatMap(({ action, path }) =>
    action === wanted && path && !path.startsWith("/dev/") ? path : [],
  );
}
