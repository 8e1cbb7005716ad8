import type { Command, ShellEnvironment } from "./command.ts";
import { Analysis } from "./walk/analysis.ts";
import { withoutMarkCharacters } from "./walk/marks.ts";
import { Scope } from "./walk/scope.ts";
import { walkText } from "./walk/statements.ts";

/** Every command that `script` would run, in order. Throws when the script is past a limit. */
export function analyze(script: string, environment: ShellEnvironment): Command[] {
  const { cwd, home, projectRoot, tmpDir } = environment;
  const scope = Scope.startingIn(cwd);
  scope.set("HOME", [home], true);
  scope.set("CLAUDE_PROJECT_DIR", [projectRoot], true);
  if (tmpDir) scope.set("TMPDIR", [tmpDir], true);

  const analysis = new Analysis(environment);
  const commands: Command[] = [];
  walkText(withoutMarkCharacters(script), {
    analysis,
    commands,
    stage: [],
    source: "",
    scope,
    depth: 0,
    wrappers: [],
    input: undefined,
    output: "shown",
    pipedFrom: [],
    pipedTo: [],
    background: false,
    inLoop: false,
  });
  for (const walkLater of analysis.deferred) walkLater();
  return commands;
}
