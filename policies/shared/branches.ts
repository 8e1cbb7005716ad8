import { basename, dirname, join, resolve } from "node:path";
import type { PolicyContext } from "../../src/engine/context.ts";
import type { Facts } from "../../src/facts/facts.ts";
import type { Word } from "../../src/shell/command.ts";
import { isWithin } from "../../src/shell/paths.ts";
import { type GitCall, gitCallOf } from "../../src/shell/programs/git.ts";

type Surroundings = Pick<PolicyContext, "commands" | "facts" | "projectRoot">;

export const PROTECTED_BRANCHES = {
  type: "string[]",
  default: ["main", "master"],
  description: "The exact names of the branches to protect.",
} as const;

export interface GitCallOnBranch extends GitCall {
  /** Undefined when detached or unknown. */
  branch: string | undefined;
}

/** The calls of these subcommands, each with the branch in force after the switches that come before it. */
export function callsWithBranch(ctx: Surroundings, ...subcommands: string[]): GitCallOnBranch[] {
  const branches = new BranchTracker(ctx);
  const calls: GitCallOnBranch[] = [];
  for (const command of ctx.commands) {
    if (command.helpOnly) continue;
    const call = gitCallOf(command);
    if (call && subcommands.includes(call.subcommand)) calls.push({ ...call, branch: branches.at(call.dir) });
    if (call) branches.follow(call);
    else if (command.program === "gh" && command.args[1]?.text === "checkout")
      branches.switchTo(command.cwd, undefined);
  }
  return calls;
}

/** Whether `git checkout` is given files to overwrite, and not a branch to switch to. */
export function checksOutPaths({ options, dir }: GitCall, facts: Facts): boolean {
  const { operands, operandsBeforeDashes } = options;
  if (operandsBeforeDashes !== undefined) return operands.length > operandsBeforeDashes;
  if (options.has("-b", "-B", "--orphan", "--detach", "-t", "--track")) return false;
  if (options.has("--pathspec-from-file") || operands.length > 1) return true;
  return operands[0] !== undefined && isPath(operands[0], dir, facts);
}

function isPath({ text, value, glob, found }: Word, dir: string | undefined, facts: Facts): boolean {
  if (glob || found || /^(\.\.?(\/|$)|\/|:\/)|\*|\/$/.test(text)) return true;
  const isOnDisk = () => {
    const kind = value && dir && facts.kindOf(resolve(dir, value));
    return kind === "file" || kind === "folder";
  };
  if (!/[^.]\.[A-Za-z]+$/.test(text) && !isOnDisk()) return false;
  return !(value && dir && facts.isRef(dir, value));
}

class BranchTracker {
  /** By repository or worktree: the branches that this call has been on there, the current one last. */
  readonly #history = new Map<string, (string | undefined)[]>();

  constructor(private readonly ctx: Surroundings) {}

  at(dir: string | undefined): string | undefined {
    if (dir === undefined) return undefined;
    const history = this.#history.size > 0 ? this.#history.get(this.#rootOf(dir)) : undefined;
    return history ? history.at(-1) : this.ctx.facts.branch(dir);
  }

  switchTo(dir: string | undefined, branch: string | undefined): void {
    if (dir !== undefined) this.#history.set(this.#rootOf(dir), [this.at(dir), branch]);
  }

  follow(call: GitCall): void {
    const { subcommand, options, dir } = call;
    if (dir === undefined) return;
    const [first, second, third] = options.operands.map((word) => word.value);
    const created = options.value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan");

    if (subcommand === "switch" || (subcommand === "checkout" && !checksOutPaths(call, this.ctx.facts))) {
      if (created) this.switchTo(dir, created.value);
      else if (options.has("--detach", "-d")) this.switchTo(dir, undefined);
      else if (options.has("-t", "--track")) this.switchTo(dir, first?.slice(first.indexOf("/") + 1));
      else if (first === "-") this.switchTo(dir, this.#history.get(this.#rootOf(dir))?.at(-2));
      else if (options.operands.length > 0) this.switchTo(dir, first);
    } else if (subcommand === "branch" && options.has("-m", "-M", "--move")) {
      if (second === undefined || first === this.at(dir)) this.switchTo(dir, second ?? first);
    } else if (subcommand === "rebase" && second) {
      this.switchTo(dir, second);
    } else if (subcommand === "worktree" && first === "add" && second) {
      this.#history.set(resolve(dir, second), [created?.value ?? third ?? basename(second)]);
    } else if (subcommand === "clone" && first) {
      this.#history.set(resolve(dir, second ?? basename(first, ".git")), [
        options.value("-b", "--branch")?.value,
      ]);
    } else if (
      subcommand === "init" &&
      this.ctx.facts.kindOf(resolve(dir, first ?? ".", ".git")) === "missing"
    ) {
      this.#history.set(resolve(dir, first ?? "."), [undefined]);
    }
  }

  #rootOf(start: string): string {
    const { facts, projectRoot } = this.ctx;
    for (let dir = start; dir !== dirname(dir); dir = dirname(dir)) {
      const kind = facts.kindOf(join(dir, ".git"));
      if (this.#history.has(dir) || kind === "folder" || kind === "file") return dir;
    }
    return isWithin(start, projectRoot) ? projectRoot : start;
  }
}
