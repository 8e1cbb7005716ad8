import type { PolicyContext } from "../../src/engine/context.ts";
import { redactSecrets } from "../../src/secrets/redact.ts";
import type { FileAccess } from "../../src/shell/command.ts";
import { commandTouching } from "../../src/shell/queries.ts";
import { clip } from "../../src/text/values.ts";

const MAX_QUOTE_LENGTH = 160;

/** A command or path for a message: on one line, and redacted before it is cut so that no half secret is left. */
export function quote(subject: string | { text: string }): string {
  const text = typeof subject === "string" ? subject : subject.text;
  return `\`${clip(redactSecrets(text).replace(/\s+/g, " "), MAX_QUOTE_LENGTH)}\``;
}

/** The command that touches a file, or else the tool and the file. */
export function quoteAccess(file: FileAccess, ctx: Pick<PolicyContext, "commands" | "toolName">): string {
  const command = commandTouching(ctx.commands, file);
  return command ? quote(command) : `${ctx.toolName} of ${quote(file)}`;
}
