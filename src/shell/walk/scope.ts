import type { Function as FunctionNode } from "unbash";
import type { Marked } from "./marks.ts";

export interface ShellFunction {
  node: FunctionNode;
  source: string;
  wasCalled: boolean;
}

interface Variable {
  /** One item unless it is an array; undefined once it has been given a value that cannot be known. */
  items: readonly Marked[] | undefined;
  isExported: boolean;
}

/** What `pushd` has put aside, last first. It is never changed in place, so subshells can share it. */
interface FolderStack {
  folder: string | undefined;
  rest: FolderStack | undefined;
}

/** The state of one shell as its commands go by. */
export class Scope {
  previousCwd: string | undefined;
  folderStack: FolderStack | undefined;
  /** `$1` onwards; undefined when unknown. */
  positional: readonly Marked[] | undefined;
  /** After `exit` or `return`, what this branch changed never reaches the commands behind it. */
  hasExited = false;
  readonly #variables = new Map<string, Variable>();

  constructor(
    public cwd: string | undefined,
    readonly functions: Map<string, ShellFunction> = new Map(),
    private readonly parent?: Scope,
    private readonly isNewProcess = false,
  ) {}

  get(name: string): readonly Marked[] | undefined {
    return this.#find(name)?.items;
  }

  set(name: string, items: readonly Marked[] | undefined, isExported = false): void {
    this.#variables.set(name, { items, isExported: isExported || this.#find(name)?.isExported === true });
  }

  changeFolder(cwd: string | undefined): void {
    this.previousCwd = this.cwd;
    this.cwd = cwd;
  }

  /** A subshell or a branch: it sees everything, and changes nothing here. */
  fork(): Scope {
    const child = new Scope(this.cwd, this.functions, this);
    child.previousCwd = this.previousCwd;
    child.folderStack = this.folderStack;
    child.positional = this.positional;
    return child;
  }

  /** Another program: it sees only the exported variables. */
  spawn(): Scope {
    return new Scope(this.cwd, this.functions, this, true);
  }

  /** Takes over what the branches of an `if` or `case` changed. Where two disagree, the result is unknown. */
  join(branches: readonly Scope[]): void {
    const continuing = branches.filter((branch) => !branch.hasExited);
    const folders = new Set(continuing.map((branch) => branch.cwd).filter((cwd) => cwd !== this.cwd));
    if (folders.size > 0) this.changeFolder(folders.size === 1 ? [...folders][0] : undefined);

    const seen = new Map<string, string | undefined>();
    for (const [name, { items, isExported }] of continuing.flatMap((branch) => [...branch.#variables])) {
      const agrees = !seen.has(name) || seen.get(name) === items?.join();
      seen.set(name, agrees ? items?.join() : undefined);
      this.set(name, agrees ? items : undefined, isExported);
    }
  }

  #find(name: string): Variable | undefined {
    const own = this.#variables.get(name);
    if (own || !this.parent) return own;
    const inherited = this.parent.#find(name);
    return this.isNewProcess && !inherited?.isExported ? undefined : inherited;
  }
}
