import type { FindSelection, Word } from "../command.ts";
import { listed } from "../tables.ts";
import { literalWord } from "../word.ts";

const NAME_TESTS = "-name -iname -path -ipath -wholename -iwholename -regex -iregex";
const RUNNERS = "-exec -execdir -ok -okdir";

export interface FindCall extends Pick<FindSelection, "folders" | "only"> {
  deletes: boolean;
  /** The command lines after `-exec` and its kin. */
  runs: Word[][];
}

export function readFind(args: readonly Word[]): FindCall {
  let index = 0;
  const textAt = (offset: number) => args[index + offset]?.text ?? "";
  while (listed("-H -L -P -E -x -s", textAt(0))) index++;
  const folders: Word[] = [];
  while (index < args.length && !startsExpression(textAt(0))) folders.push(args[index++] as Word);

  const runs: Word[][] = [];
  let only: string[] = [];
  let deletes = false;
  let negatedGroups = 0;
  for (; index < args.length; index++) {
    const text = textAt(0);
    const isNegated = negatedGroups > 0 || listed("! -not", textAt(-1));
    if (text === "(" && isNegated) negatedGroups++;
    else if (text === ")" && negatedGroups > 0) negatedGroups--;
    else if (text === "-delete") deletes = true;
    // What came before names the places to stay out of.
    else if (text === "-prune" && listed("-o -or", textAt(1))) only = [];
    else if (listed(NAME_TESTS, text)) {
      if (!isNegated) only.push(textAt(1));
      index++;
    } else if (listed(RUNNERS, text)) {
      const run: Word[] = [];
      while (++index < args.length && textAt(0) !== ";" && !(textAt(0) === "+" && textAt(-1) === "{}")) {
        run.push(args[index] as Word);
      }
      runs.push(run);
    }
  }
  const narrows = only.length > 0 && !only.some((pattern) => listed("* ./*", pattern));
  return {
    folders: folders.length > 0 ? folders : [literalWord(".")],
    only: narrows ? only : undefined,
    deletes,
    runs,
  };
}

function startsExpression(text: string): boolean {
  return text.startsWith("-") || text === "(" || text === "!";
}
