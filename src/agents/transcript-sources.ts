import { claudeTranscripts } from "./claude/transcripts.ts";
import type { AgentTranscripts, Transcript } from "./transcripts.ts";

export const transcriptSources: readonly AgentTranscripts[] = [claudeTranscripts];

export function sourceOf({ agent }: Transcript): AgentTranscripts {
  const source = transcriptSources.find((candidate) => candidate.agent === agent);
  if (!source) throw new Error(`No reader for the transcripts of ${agent}.`);
  return source;
}
