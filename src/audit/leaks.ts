/** One distinct secret in one transcript. It holds nothing from which the secret could be put together. */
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
