/** One argument, after quote removal and whatever expansion can be known without running anything. */
export interface Word {
  /** The exact text that the program would receive, or undefined when it cannot be known. */
  value: string | undefined;
  /** The same, with each unknown part left as it was typed: `$DIR/build`. */
  text: string;
  /** Whether the shell would match it against file names. */
  glob: boolean;
  /** Environment variables whose content ends up in this word. */
  variables: readonly string[];
  /** Commands whose output ends up in this word, through `$(…)` or `<(…)`. */
  sources: readonly Command[];
}

/** One program that a shell call would run. Plain data: it crosses threads unchanged. */
export interface Command {
  /** The base name (`rm` for `/bin/rm`); empty when unknown, or for a redirection with no program. */
  program: string;
  args: readonly Word[];
  /** The command as it was typed, for messages. */
  text: string;
  /** The programs that start it, outermost first. Each of them is also a command of its own. */
  wrappers: readonly string[];
  /** The folder it would run in, after any `cd`; undefined when that cannot be known. */
  cwd: string | undefined;
  /** A heredoc or here-string given as its standard input. */
  input: Word | undefined;
  /** The commands of the pipeline stage before it, and after it. */
  pipedFrom: readonly Command[];
  pipedTo: readonly Command[];
  /** Whether it is started with `&`. */
  background: boolean;
  files: readonly FileAccess[];
}

/**
 * `read` takes a file's content; `list` only names, sizes or whether something matches;
 * `attributes` changes its mode or owner. A move both reads and deletes its source.
 */
export type FileAction = "read" | "list" | "write" | "delete" | "attributes";

export interface FileAccess {
  action: FileAction;
  /** Absolute and normalised, or undefined when it cannot be known. A pattern when `glob` is set. */
  path: string | undefined;
  /** The path as the call gave it, for messages. */
  text: string;
  glob: boolean;
  /** Whether everything below a folder is included. */
  recursive: boolean;
  /** Name patterns that narrow a recursive access, as in `find -name` or `grep --include`. */
  only?: readonly string[];
}

/** What is known about the place where a shell call starts. */
export interface ShellEnvironment {
  cwd: string;
  home: string;
  projectRoot: string;
  tmpDir: string | undefined;
}
