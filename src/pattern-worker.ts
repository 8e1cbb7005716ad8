import { matchPattern, type PatternJob } from "./secrets/pattern-job.ts";

addEventListener("message", ({ data }: MessageEvent<PatternJob>) => postMessage(matchPattern(data)));
