import { findSecrets } from "./find.ts";
import { findNamedValues } from "./named-values.ts";
import { merged, withMarkers } from "./secret.ts";

/** `text` as it may be logged or shown: without the secrets of known formats, or values such as `API_KEY=…`. */
export function redactSecrets(text: string): string {
  const known = withMarkers(text, findSecrets(text));
  return withMarkers(known, merged(findNamedValues(known)));
}
