import { resolve } from "node:path";
import { sourceOf } from "../agents/transcript-sources.ts";
import type { CallItem, ResultItem, Transcript, TranscriptRecord } from "../agents/transcripts.ts";
import type { Decision } from "../engine/decision.ts";
import { evaluate } from "../engine/evaluate.ts";
import { isAfterTool, type ToolCall } from "../engine/event.ts";
import type { ActivePolicy } from "../engine/policy.ts";
import { AnalysisError, Subject } from "../engine/subject.ts";
import { callCounter } from "../facts/call-count.ts";
import type { Facts } from "../facts/facts.ts";
import { type FactRecord, recordedFacts } from "../facts/recorded.ts";
import { digestOf } from "../sessions/digest.ts";
import { headlineOf } from "../sessions/entry.ts";
import { mask, maskedLine } from "../sessions/mask.ts";
import { toolsOf } from "../sessions/tools.ts";
import { isDetector } from "./detectors/catalog.ts";
import type { RecentCall } from "./detectors/detector.ts";
import type { Outcome } from "./model.ts";
import { type CallSite, eventsOf } from "./recorded-event.ts";

const REASON_LENGTH = 400;
const NAME_LENGTH = 100;
const MAX_PROBLEMS = 5;
const RECENT_CALLS = 5;

/** A call on which something fired. */
export interface FlaggedCall {
  entryId: string;
  toolUseId: string;
  tool: string;
  cwd: string;
  example: string;
  outcome: Outcome;
  findings: { policy: string; decision: Decision; reason: string }[];
}

/** `key` is the same for a call and for its copy in a forked session. */
export type ReplayedCall = [key: number, time: number, flagged?: FlaggedCall];

interface OpenCall {
  call: CallItem;
  site: CallSite;
  facts: Facts;
  replayed: ReplayedCall;
}

/** Follows one transcript, and adds what the policies say about its calls to `replay`. */
export class CallReplayer {
  readonly #countCall = callCounter();
  readonly #seen = new Set<string>();
  readonly #open = new Map<string, OpenCall>();
  readonly #recent: RecentCall[] = [];
  readonly #policies: readonly ActivePolicy[];
  /** The few that judge results, which saves asking all the others. */
  readonly #afterPolicies: readonly ActivePolicy[];
  #cwd: string;
  #branch: string | undefined;
  #time: number | undefined;

  constructor(
    readonly transcript: Transcript,
    readonly session: FactRecord,
    policies: readonly ActivePolicy[],
    readonly replay: { calls: ReplayedCall[]; problems: string[] },
  ) {
    this.#cwd = session.projectRoot;
    const { lacksTools = [] } = sourceOf(transcript);
    this.#policies = policies.flatMap((active) => {
      if (!isDetector(active.policy)) return active;
      const canFollowAdvice = !lacksTools.includes(active.policy.recommends ?? "");
      return canFollowAdvice ? { ...active, params: { recentCalls: this.#recent } } : [];
    });
    this.#afterPolicies = policies.filter(({ policy }) => policy.match.events?.some(isAfterTool) ?? true);
  }

  async take({ cwd, branch, time, items }: TranscriptRecord): Promise<void> {
    this.#cwd = cwd ?? this.#cwd;
    this.#branch = branch ?? this.#branch;
    this.#time = time ?? this.#time;
    for (const item of items) {
      if (item.kind === "call") await this.#before(item);
      else if (item.kind === "result") await this.#after(item);
    }
  }

  async #before(call: CallItem): Promise<void> {
    if (this.#seen.has(call.id)) return;
    this.#seen.add(call.id);
    const { transcript, session } = this;
    const branch = this.#branch && this.#branch !== "HEAD" ? this.#branch : undefined;
    const tools = toolsOf(call, transcript, resolve("/", this.#cwd), session.home);
    const open: OpenCall = {
      call,
      site: { transcript, projectRoot: session.projectRoot, tools },
      facts: recordedFacts({ ...session, branch, countCall: this.#countCall }),
      replayed: [keyOf(call, tools[0], transcript), this.#time ?? Math.round(transcript.modifiedMs)],
    };
    this.#open.set(call.callId, open);
    this.replay.calls.push(open.replayed);
    await this.#judge(open);
  }

  async #after(result: ResultItem): Promise<void> {
    const open = this.#open.get(result.callId);
    if (!open) return;
    this.#open.delete(result.callId);
    const ran = result.status === "ok" || (result.status === "error" && !result.notStarted);
    if (ran) await this.#judge(open, result);
    for (const { name, input } of open.site.tools) {
      this.#recent.push({ tool: name, file: input.file_path, succeeded: result.status === "ok" });
      if (this.#recent.length > RECENT_CALLS) this.#recent.shift();
    }
    const [, , flagged] = open.replayed;
    if (flagged) flagged.outcome = ran ? "ran" : "stopped";
  }

  async #judge({ call, site, facts, replayed }: OpenCall, result?: ResultItem): Promise<void> {
    const policies = result ? this.#afterPolicies : this.#policies;
    for (const event of eventsOf(call, site, result)) {
      try {
        const evaluation = await evaluate(new Subject(event, facts), policies, { exhaustive: true });
        for (const { message } of evaluation.problems) this.#report(message);
        for (const { policy, decision, reason } of evaluation.findings) {
          if (decision === "allow") continue;
          replayed[2] ??= flaggedCall(call, event.tool as ToolCall, event.cwd);
          const { findings } = replayed[2];
          if (findings.some((finding) => finding.policy === policy)) continue;
          findings.push({ policy, decision, reason: maskedLine(reason, REASON_LENGTH) });
        }
      } catch (error) {
        if (!(error instanceof AnalysisError)) throw error;
        this.#report(`A command in ${site.transcript.path} could not be judged: ${error.message}`);
      }
    }
  }

  #report(message: string): void {
    const { problems } = this.replay;
    const line = maskedLine(message, REASON_LENGTH);
    if (problems.length < MAX_PROBLEMS && !problems.includes(line)) problems.push(line);
  }
}

function flaggedCall(call: CallItem, tool: ToolCall, cwd: string): FlaggedCall {
  return {
    entryId: call.id,
    toolUseId: call.callId,
    tool: maskedLine(tool.name, NAME_LENGTH),
    cwd: mask(cwd),
    example: headlineOf(tool),
    outcome: "unknown",
    findings: [],
  };
}

function keyOf({ id, callId }: CallItem, { name, input }: ToolCall, { agent }: Transcript): number {
  const target = input.command ?? input.file_path;
  return digestOf(`${agent} ${id} ${callId} ${name} ${typeof target === "string" ? target : ""}`);
}
