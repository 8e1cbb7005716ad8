import type { CallCounter } from "./call-count.ts";
import type { WorkFacts } from "./work.ts";

/** The files that make up the guard and the agents that it guards, as absolute paths. */
export interface GuardFiles {
  /** Files and folders whose content decides whether, and how, the guard runs. */
  settings: readonly string[];
  /** Folders that hold such settings beside things that are free to change. */
  folders: readonly string[];
  /** Logins and tokens. */
  logins: readonly string[];
}

/**
 * What a policy may ask about the world. The hook answers from the machine; a replay answers
 * from the record, and gives undefined for whatever was not recorded.
 */
export interface Facts extends WorkFacts {
  home: string;
  /** `$TMPDIR`, when it is set. */
  tmpDir: string | undefined;
  /** What is at `path`, following symlinks. */
  kindOf(path: string): "file" | "folder" | "missing" | undefined;
  /** `path` with its symlinks resolved, as far as it exists. */
  realPath(path: string): string;
  /** The branch checked out in the repository that holds `dir`; undefined when detached or unknown. */
  branch(dir: string): string | undefined;
  /** Whether `name` is a branch, tag or remote branch of the repository that holds `dir`. */
  isRef(dir: string, name: string): boolean | undefined;
  /** The remote branch that `branch` follows, such as `origin/main`. */
  upstream(dir: string, branch: string): string | undefined;
  guardFiles(): GuardFiles;
  /** The content of a regular file, unless it is unreadable or over 32 MiB. */
  readText(path: string): string | undefined;
  /** Notes a call, and says how often the session has made it since the last edit. */
  countCall: CallCounter;
  /** True the first time that the session asks about `occasion`. */
  isFirstTime(occasion: string): boolean;
}
