import type { ShellEnvironment } from "../command.ts";
import { Marks } from "./marks.ts";

/** In characters parsed or expanded: twice the largest payload. Expansion can otherwise grow exponentially. */
const MAX_WORK = 64 * 1024 * 1024;
/** What one unknown part, file or fed command costs to follow, in characters. */
const ITEM_COST = 64;
const MAX_COMMANDS = 100_000;
/** How much shell text may be walked again, for further items of a `for` and further values of a variable. */
const MAX_REPEATED = 100_000;

/** What is shared by the whole of one analysis. */
export class Analysis {
  readonly marks: Marks = new Marks((count) => this.spendOnItems(count));
  /** Traps and uncalled functions, to be walked once the rest is known. */
  readonly deferred: (() => void)[] = [];
  #repeated = 0;
  #work = 0;
  #commands = 0;

  constructor(readonly environment: ShellEnvironment) {}

  spend(characters: number): void {
    this.#work += characters;
    if (this.#work > MAX_WORK) throw new Error("its shell text expands past the limit of 64 MiB");
  }

  spendOnItems(count: number): void {
    this.spend(count * ITEM_COST);
  }

  /** Whether there is room to walk this much text once more. If so, it is counted. */
  mayWalkAgain(characters: number): boolean {
    if (this.#repeated + characters > MAX_REPEATED) return false;
    this.#repeated += characters;
    return true;
  }

  countCommand(): void {
    if (++this.#commands > MAX_COMMANDS) throw new Error("it runs more than the limit of 100,000 commands");
  }
}
