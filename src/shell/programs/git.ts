import { resolve } from "node:path";
import type { Command, Word } from "../command.ts";
import { Options } from "../options.ts";
import { lookUp } from "../tables.ts";

const GLOBAL_VALUES = "-C -c --git-dir --work-tree --namespace --config-env";
const LOG_VALUES = "-n -S -G -L --grep --author --since --until --max-count";
const MERGE_VALUES = "-m -F -s -X --message --file --strategy --strategy-option";

const valueOptionsOfSubcommand = lookUp<string>(() => ({
  commit:
    "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --reuse-message --cleanup",
  push: "-o --push-option --repo --receive-pack --exec",
  subtree: "-P -b -m --prefix --annotate --branch --onto --message",
  checkout: "-b -B --orphan --conflict",
  switch: "-c -C --create --force-create --orphan --conflict",
  restore: "-s --source --conflict",
  clean: "-e --exclude",
  branch: "-u --set-upstream-to --sort --format --points-at",
  stash: "-m --message",
  worktree: "-b -B --reason",
  clone: "-b -o -c -j --branch --origin --depth --filter --config --reference",
  init: "-b --initial-branch --template",
  tag: "-m -F -u --message --file",
  merge: MERGE_VALUES,
  "cherry-pick": MERGE_VALUES,
  rebase: "-s -X -x --onto --exec --strategy --strategy-option",
  log: LOG_VALUES,
  show: LOG_VALUES,
  diff: "-S -G",
  blame: "-L",
  grep: "-e -f -A -B -C -m",
}));

/** A `git` command, read past git's own options. */
export interface GitCall {
  command: Command;
  subcommand: string;
  /** The subcommand's options and operands. */
  options: Options;
  /** The folder that it acts on, after `-C`, `--work-tree` and `--git-dir`; undefined when unknown. */
  dir: string | undefined;
}

export function gitCallOf(command: Command): GitCall | undefined {
  if (command.program !== "git") return undefined;
  const global = new Options(command.args, { values: GLOBAL_VALUES, leading: true });
  const [name, ...args] = global.operands;
  if (!name) return undefined;

  let dir = global.values("-C").reduce(folderFrom, command.cwd);
  const tree = global.value("--work-tree") ?? global.value("--git-dir");
  if (tree) dir = folderFrom(dir, tree)?.replace(/\/\.git$/, "");
  const options = new Options(args, { values: valueOptionsOfSubcommand(name.text) });
  return { command, subcommand: name.text, options, dir };
}

/** The git commands among `commands` that do more than ask for help; only these subcommands, if any are named. */
export function gitCalls(commands: readonly Command[], ...subcommands: string[]): GitCall[] {
  return commands.flatMap((command) => {
    const call = command.helpOnly ? undefined : gitCallOf(command);
    return call && (subcommands.length === 0 || subcommands.includes(call.subcommand)) ? [call] : [];
  });
}

/** Whether a `git restore` changes files, and not only the index. */
export function restoresWorktree({ options }: GitCall): boolean {
  return !options.has("-S", "--staged") || options.has("-W", "--worktree");
}

function folderFrom(base: string | undefined, { value }: Word): string | undefined {
  if (value === undefined) return undefined;
  return base === undefined && !value.startsWith("/") ? undefined : resolve(base ?? "/", value);
}
