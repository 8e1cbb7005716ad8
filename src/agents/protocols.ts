import type { Env } from "../state/paths.ts";
import { claudeProtocol } from "./claude/protocol.ts";
import type { AgentProtocol } from "./protocol.ts";

/** The protocol for `--cli NAME`. A missing or unknown name means Claude Code. */
export async function protocolFor(_name: string | undefined, _env: Env): Promise<AgentProtocol> {
  return claudeProtocol;
}
