import type { Transcript } from "../agents/transcripts.ts";
import { cachePath, readCache, writeCache } from "../sessions/cache-file.ts";
import { keyOf, stampOf } from "../sessions/transcript-index.ts";
import { homeOf } from "../state/paths.ts";
import type { ReplayOptions, SessionReplay } from "./replay.ts";

/** The cache is split by session over this many files, and only one of them is in memory at a time. */
const SHARDS = 64;

type Stored = [key: string, { stamp: string; replay: SessionReplay }];

export function shardOf(session: readonly Transcript[]): number {
  return Bun.hash.crc32(keyOf(session[0] as Transcript)) % SHARDS;
}

/** One file of earlier replays. They hold for one version of the product and one set of params. */
export class CacheShard {
  readonly #path: string;
  readonly #rules: string;
  readonly #replays: Map<string, Stored[1]>;
  #changed = false;

  constructor(shard: number, { env, lineUp }: ReplayOptions) {
    const settings = lineUp.policies.map(({ policy, mode, hint, params }) => [
      policy.name,
      mode,
      hint,
      params,
    ]);
    this.#path = cachePath(env, `replays/${shard}`);
    this.#rules = Bun.hash(JSON.stringify([homeOf(env), env.CLAUDE_CONFIG_DIR, settings])).toString(36);
    this.#replays = new Map(readCache<Stored[]>(this.#path));
  }

  get(session: readonly Transcript[]): SessionReplay | undefined {
    const stored = this.#replays.get(keyOf(session[0] as Transcript));
    return stored?.stamp === this.#stampOf(session) ? stored.replay : undefined;
  }

  set(session: readonly Transcript[], replay: SessionReplay): void {
    // A problem may pass, and must then stop being reported.
    if (replay.problems.length > 0) return;
    this.#replays.set(keyOf(session[0] as Transcript), { stamp: this.#stampOf(session), replay });
    this.#changed = true;
  }

  /** Forgets every session but these, which keeps the cache from outgrowing the transcripts. */
  save(sessions: readonly (readonly Transcript[])[]): void {
    const keys = new Set(sessions.map((session) => keyOf(session[0] as Transcript)));
    const kept = [...this.#replays].filter(([key]) => keys.has(key));
    if (this.#changed || kept.length < this.#replays.size) writeCache(this.#path, kept);
  }

  #stampOf(session: readonly Transcript[]): string {
    return `${this.#rules} ${session.map(stampOf).join(" ")}`;
  }
}
