// Commands that look at a file without showing what it holds.
import type { Command } from "../command.ts";
import { optionsOf } from "../options.ts";
import { listed } from "../tables.ts";

export const SUMMARIZERS = "wc stat file cmp md5sum md5 shasum sha1sum sha256sum cksum";

/** Whether a command reduces what it reads to a number, a checksum or an exit code. */
export function hidesInput(command: Command): boolean {
  return listed(SUMMARIZERS, command.program) || (isSearch(command) && searchHidesContent(command));
}

export function isSearch({ program }: Command): boolean {
  return listed("grep egrep fgrep zgrep rg ag", program);
}

/** Whether a search prints only names, a count or nothing. */
function searchHidesContent(command: Command): boolean {
  const options = optionsOf(command);
  return (
    options.has("-q", "--quiet", "--silent", "-c", "--count", "--count-matches") ||
    options.has("-l", "--files", "--files-with-matches", "--files-without-match") ||
    (command.program !== "rg" && options.has("-L"))
  );
}
