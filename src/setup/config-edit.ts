import type { Workplace } from "../agents/settings.ts";
import { MAX_CONFIG_BYTES } from "../config/file.ts";
import { parseJsonObject } from "../config/jsonc.ts";
import type { Scope } from "../config/scope.ts";
import { editFile } from "../state/edit-file.ts";
import type { JsonObject } from "../text/values.ts";
import type { Change } from "./change.ts";
import { keepOutOfGit } from "./git-exclude.ts";
import { configPathAt } from "./workplace.ts";

/** From the text of a config file, and what it holds, to its new text. It may be called more than once. */
export type ConfigEdit = (text: string, json: JsonObject) => string;

/** Edits one scope's config. A file that does not parse is left alone, and none is created for no change. */
export function editConfig(scope: Scope, place: Workplace, edit: ConfigEdit): Change {
  const path = configPathAt(scope, place);
  const editText = (text: string | undefined) => {
    const edited = edit(text ?? "", parseJsonObject(text ?? "", { allowsComments: true }));
    // The hook would no longer read it.
    if (Buffer.byteLength(edited) > MAX_CONFIG_BYTES) throw new Error("it would be over the limit of 1 MiB");
    return edited || text;
  };
  // The other two may come to hold an API key.
  const changed = editFile(path, editText, { isPrivate: scope !== "project" });
  return { files: [{ path, changed }], notes: scope === "local" ? keepOutOfGit(path, place.env) : [] };
}
