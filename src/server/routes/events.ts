import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import type { Services } from "../services.ts";

/** Events name only what changed. The page asks again for what it shows. */
export function eventRoutes({ changes }: Services): Hono {
  return new Hono().get("/events", (c) =>
    streamSSE(c, async (stream) => {
      const closed = new Promise<void>((resolve) => stream.onAbort(resolve));
      const unsubscribe = changes.subscribe((topics) =>
        stream.writeSSE({ event: "change", data: JSON.stringify(topics) }),
      );
      await stream.writeSSE({ event: "ready", data: "", retry: 1000 });
      await closed;
      unsubscribe();
    }),
  );
}
