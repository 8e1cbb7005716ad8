import { basename } from "node:path";
import type { Command, Word } from "../command.ts";
import { optionsOf } from "../options.ts";
import { type LookUp, listed, lookUp } from "../tables.ts";
import { literalWord, wordAfter } from "../word.ts";
import { type Accesses, pathOf } from "./access.ts";
import type { FileRule } from "./file-effects.ts";

/** Programs that copy, move, pack, upload or download files. */
export const transferRuleOf: LookUp<FileRule> = lookUp<FileRule>(() => ({
  cp: copy,
  mv: copy,
  install: copy,
  ln: copy,
  rsync: copy,
  scp: copy,
  docker: copyAfterSubcommand,
  kubectl: copyAfterSubcommand,
  aws: copyAfterSubcommand,
  gsutil: copyAfterSubcommand,
  gcloud: copyAfterSubcommand,
  rclone: copyAfterSubcommand,
  tar,
  zip({ args }, files) {
    const exclusions = args.findIndex((arg) => arg.text === "-x" || arg.text === "--exclude");
    const options = optionsOf({ program: "zip", args: exclusions < 0 ? args : args.slice(0, exclusions) });
    const [archive, ...members] = options.operands;
    files.add("write", [archive]);
    files.add("read", members, { recursive: options.has("-r") });
  },
  gzip: compress,
  xz: compress,
  bzip2: compress,
  curl(command, files) {
    const options = optionsOf(command);
    const bodies = options.values(
      "-d",
      "--data",
      "--data-binary",
      "--data-ascii",
      "--data-urlencode",
      "--json",
    );
    const fields = options.values("-F", "--form");
    const uploads = [
      ...bodies.map((word) => after(word, /^\w*@/)),
      ...fields.map((word) => after(word, /^[^=]*=[@<]/)),
    ];
    files.add("read", [...uploads, ...options.values("-T", "--upload-file")]);
    files.add("write", options.values("-o", "--output"));
  },
  wget(command, files) {
    const options = optionsOf(command);
    files.add("read", options.values("--post-file", "--body-file"));
    files.add("write", options.values("-O", "--output-document"));
  },
  gh(command, files) {
    const options = optionsOf(command);
    const [group, action, ...operands] = options.operands;
    if (group?.text === "gist" && action?.text === "create") files.add("read", operands);
    if (group?.text === "release" && action?.text === "upload") files.add("read", operands.slice(1));
    files.add("read", options.values("--body-file", "--input"));
  },
}));

function copy(command: Command, files: Accesses): void {
  const { program } = command;
  const options = optionsOf(command);
  if (program === "install" && options.has("-d", "--directory")) return;
  const folder = listed("rsync scp", program) ? undefined : options.value("-t", "--target-directory");
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const target = folder ? withSuffix(folder, "/") : options.operands.at(-1);
  const recursive = program === "mv" || options.has("-r", "-R", "-a", "--recursive", "--archive");
  const local = (words: Word[]) => (listed("rsync scp", program) ? words.filter(isLocal) : words);

  if (program !== "ln") files.add("read", local(sources), { recursive });
  if (program === "mv") files.add("delete", sources);
  if (target && local([target]).length > 0)
    addDestinations(files, sources, target, recursive, program === "rsync");
}

function addDestinations(
  files: Accesses,
  sources: Word[],
  target: Word,
  recursive: boolean,
  isRsync: boolean,
): void {
  const isFolder = sources.length > 1 || target.text.endsWith("/") || listed(". ..", basename(target.text));
  // Without the disk we cannot tell whether the target is a folder, so both readings count.
  if (!isFolder && sources.length > 0) files.add("write", [target]);
  for (const source of sources) {
    const givesContents = source.text.endsWith("/.") || (isRsync && source.text.endsWith("/"));
    const name = givesContents ? "." : basename(source.text);
    if (!source.found)
      files.add("write", [{ ...withSuffix(target, `/${name}`), glob: source.glob }], { recursive });
  }
}

/** `docker cp`, `aws s3 cp` and their kin. */
function copyAfterSubcommand(command: Command, files: Accesses): void {
  const options = optionsOf(command);
  const verb = options.operands
    .slice(0, 3)
    .findIndex((word) => listed("cp mv sync rsync copy scp", word.text));
  if (verb < 0) return;
  const [source, target] = options.operands.slice(verb + 1);
  if (source && isLocal(source)) files.add("read", [source], { recursive: true });
  if (target && isLocal(target)) files.add("write", [target]);
}

function tar(command: Command, files: Accesses): void {
  const [first, ...rest] = command.args;
  // The oldest style gives the options without their dash: `tar czf`.
  const args = first && !first.text.startsWith("-") ? [literalWord(`-${first.text}`), ...rest] : command.args;
  const options = optionsOf({ program: "tar", args });
  const archive = options.value("-f", "--file");
  const packs = options.has("-c", "-r", "-u", "--create", "--append", "--update");
  files.add(packs ? "write" : "read", [archive]);
  const folder = options.value("-C", "--directory");
  if (folder) files.cwd = pathOf(folder, files.cwd);
  if (packs) files.add("read", options.operands, { recursive: true });
}

function compress(command: Command, files: Accesses): void {
  const options = optionsOf(command);
  files.add("read", options.operands);
  if (!options.has("-c", "-k", "-l", "-t", "--stdout", "--keep")) files.add("delete", options.operands);
}

function isLocal({ text }: Word): boolean {
  return !/^[^/]+:/.test(text);
}

function withSuffix(word: Word, suffix: string): Word {
  return {
    ...word,
    text: word.text + suffix,
    value: word.value === undefined ? undefined : word.value + suffix,
  };
}

/** The file named after `prefix` in a curl value, without a trailing `;type=…`. */
function after(word: Word, prefix: RegExp): Word | undefined {
  const length = prefix.exec(word.text)?.[0].length;
  if (length === undefined) return undefined;
  const { text, value, ...rest } = wordAfter(word, length);
  return { ...rest, text: text.split(";")[0] ?? "", value: value?.split(";")[0] };
}
