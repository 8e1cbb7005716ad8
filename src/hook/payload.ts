import { isObject, type JsonObject } from "../text/values.ts";

const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;

/** The JSON object on stdin. Throws, saying why, when there is none. */
export async function readPayload(): Promise<JsonObject> {
  const bytes = await Bun.stdin.slice(0, MAX_PAYLOAD_BYTES + 1).bytes();
  if (bytes.length > MAX_PAYLOAD_BYTES) throw new Error("its input is over the limit of 32 MiB");
  let payload: unknown;
  try {
    payload = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new Error("its input is not valid JSON");
  }
  if (!isObject(payload)) throw new Error("its input is not a JSON object");
  return payload;
}
