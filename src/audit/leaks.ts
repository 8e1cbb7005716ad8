import { readInside } from "../agents/transcript-files.ts";
import type { Transcript, TranscriptRecord } from "../agents/transcripts.ts";
import { findSecrets, maskedForm } from "../secrets/find.ts";
import { textOf } from "../secrets/json-text.ts";
import { merged, type Secret } from "../secrets/secret.ts";
import { findByUserPatterns, type UserPattern } from "../secrets/user-patterns.ts";
import { mask } from "../sessions/mask.ts";

const MAX_OUTPUT_FILE_BYTES = 32 * 1024 * 1024;
const BATCH_LENGTH = 64 * 1024;
const URL_CONTEXT = 200;
const FINGERPRINT_LENGTH = 12;

/** One distinct secret in one transcript, masked. */
export interface Leak {
  fingerprint: string;
  kind: string;
  masked: string;
  /** Which of the session's transcripts holds it. */
  part: number;
  entryId?: string;
  first: number;
  last: number;
}

interface Passage {
  text: string;
  time: number;
  entryId: string | undefined;
}

/** Looks through whole records, so that it also sees what no timeline shows, such as an attached file. */
export class LeakScanner {
  readonly #leaks = new Map<string, Leak>();
  readonly #batch: Passage[] = [];
  #batchLength = 0;

  constructor(
    readonly transcript: Transcript,
    readonly part: number,
    readonly patterns: readonly UserPattern[],
  ) {}

  async take({
    data,
    items,
    time = Math.round(this.transcript.modifiedMs),
  }: TranscriptRecord): Promise<void> {
    const entryId = items[0]?.id;
    this.#queue(textOf(data), time, entryId);
    for (const item of items) {
      if (item.kind !== "result" || !item.outputFile) continue;
      this.#queue(
        readInside(this.transcript.root, item.outputFile, MAX_OUTPUT_FILE_BYTES) ?? "",
        time,
        entryId,
      );
    }
    if (this.#batchLength > BATCH_LENGTH) await this.#flush();
  }

  async found(): Promise<Leak[]> {
    await this.#flush();
    return [...this.#leaks.values()];
  }

  #queue(text: string, time: number, entryId: string | undefined): void {
    this.#batch.push({ text: Bun.stripANSI(text), time, entryId });
    this.#batchLength += text.length;
  }

  /** One search of a long text is much faster than many of short ones, and nearly always finds nothing. */
  async #flush(): Promise<void> {
    const passages = this.#batch.splice(0);
    this.#batchLength = 0;
    const isClean = (await this.#find(passages.map(({ text }) => text).join("\n"))).length === 0;
    if (!isClean) for (const passage of passages) await this.#note(passage);
  }

  async #find(text: string): Promise<Secret[]> {
    const { secrets } = await findByUserPatterns(text, this.patterns);
    return merged(findSecrets(text).concat(secrets));
  }

  async #note({ text, time, entryId }: Passage): Promise<void> {
    for (const secret of await this.#find(text)) {
      const fingerprint = fingerprintOf(text, secret);
      const leak = this.#leaks.get(fingerprint) ?? {
        fingerprint,
        kind: secret.label,
        masked: recognisable(text, secret),
        part: this.part,
        first: time,
        last: time,
      };
      leak.entryId ??= entryId;
      leak.last = Math.max(leak.last, time);
      this.#leaks.set(fingerprint, leak);
    }
  }
}

/** No part of a password is shown, so the service that it opens has to tell it from the others. */
function recognisable(text: string, secret: Secret): string {
  if (secret.kind !== "url-password") return maskedForm(text, secret);
  const url = text.slice(Math.max(0, secret.start - URL_CONTEXT), secret.start);
  const [opening = ""] = /[a-z+]+:\/\/[\w.-]*:?(?!.*:\/\/)/is.exec(url) ?? [];
  const [host = ""] = /^@[\w.:-]+/.exec(text.slice(secret.end, secret.end + URL_CONTEXT)) ?? [];
  return `${mask(opening)}…${mask(host)}`;
}

/** A key is the same key however its lines were wrapped or numbered. */
function fingerprintOf(text: string, secret: Secret): string {
  const pieces = (secret.parts ?? [secret]).map(({ start, end }) => text.slice(start, end));
  const value = pieces.join("").replace(/\s|\\[nr]/g, "");
  return Bun.CryptoHasher.hash("sha256", value, "base64url").slice(0, FINGERPRINT_LENGTH);
}
