import type { Facts } from "../facts/facts.ts";
import type { Command, FileAccess } from "../shell/command.ts";
import type { JsonObject } from "../text/values.ts";
import type { Subject } from "./subject.ts";

export interface SessionInfo {
  sessionId?: string;
  transcriptPath?: string;
  cwd: string;
  permissionMode?: string;
  hookEventName: string;
  rawHookEventName: string;
  cli: string;
}

/** Everything that a policy may look at. */
export interface PolicyContext<Params = JsonObject> {
  eventType: string;
  /** The agent: `claude`, `codex` and so on. */
  cli: string;
  /** What the agent sent, untouched. */
  payload: JsonObject;
  session: SessionInfo;
  /** Where the session started. */
  projectRoot: string;
  toolName?: string;
  toolInput?: JsonObject;
  /** After a tool: its result, with the redactions made so far. */
  toolOutput?: unknown;
  /** The commands that a shell call would run; empty for any other call. */
  readonly commands: readonly Command[];
  /** The files that the call touches, through a file tool or through its commands. */
  readonly files: readonly FileAccess[];
  facts: Facts;
  params: Params;
}

export function contextFor(subject: Subject, params: JsonObject, toolOutput: unknown): PolicyContext {
  const { event } = subject;
  return {
    eventType: event.type,
    cli: event.agent,
    payload: event.payload,
    session: {
      sessionId: event.sessionId,
      transcriptPath: event.transcriptPath,
      cwd: event.cwd,
      permissionMode: event.permissionMode,
      hookEventName: event.type,
      rawHookEventName: event.nativeType,
      cli: event.agent,
    },
    projectRoot: event.projectRoot,
    toolName: event.tool?.name,
    toolInput: event.tool?.input,
    toolOutput,
    get commands() {
      return subject.commands;
    },
    get files() {
      return subject.files;
    },
    facts: subject.facts,
    params,
  };
}
