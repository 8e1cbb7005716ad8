import type { ActivityEntry } from "./entry.ts";
import { ownLogFiles } from "./files.ts";
import { type ActivityFilter, matchesFilter } from "./filter.ts";
import { blocksForwards, endOfLastLine, openEach } from "./lines.ts";
import { parseEntry } from "./parse.ts";

/**
 * Marks the end of the log. Each call of the returned function gives the entries written since the last one,
 * oldest first. No file stays open in between, so there is nothing to close.
 */
export function followActivity(home: string, filter: ActivityFilter = {}): () => ActivityEntry[] {
  // By inode, because a rotation renames the file that is being followed.
  let positions = new Map<bigint, number>();
  for (const file of openEach(ownLogFiles(home))) positions.set(file.inode, endOfLastLine(file));

  return () => {
    const reached = new Map<bigint, number>();
    const entriesByFile: ActivityEntry[][] = [];
    for (const file of openEach(ownLogFiles(home))) {
      const known = positions.get(file.inode) ?? 0;
      // A file that has shrunk was emptied, or is a new one with the inode of a deleted archive.
      let position = known <= file.size ? known : 0;
      const entries: ActivityEntry[] = [];
      for (const { text, end } of blocksForwards(file, position)) {
        const parsed = text.split("\n").flatMap((line) => parseEntry(line) ?? []);
        entries.push(...parsed.filter((entry) => matchesFilter(entry, filter)));
        position = end;
      }
      reached.set(file.inode, position);
      entriesByFile.unshift(entries);
    }
    positions = reached;
    return entriesByFile.flat();
  };
}
