import type { Topic } from "../../src/server/changes.ts";
import { Store } from "./store.ts";

export type LiveState = "live" | "paused" | "offline";

const ALL_TOPICS: Topic[] = ["activity", "sessions", "config"];

export const liveState = new Store<LiveState>("live");
/** The topics that changed last. */
export const changes = new Store<Topic[]>([]);

let source: EventSource | undefined;
let hasMissedChanges = false;

export function startLiveUpdates(): void {
  document.addEventListener("visibilitychange", reconnect);
  // Project files and agents' settings are not watched, and are edited while the user looks elsewhere.
  addEventListener("focus", () => liveState.value === "live" && changes.set(["config"]));
  reconnect();
}

export function toggleLive(): void {
  liveState.set(liveState.value === "paused" ? "live" : "paused");
  reconnect();
}

/** A hidden tab lets go of its stream: a browser allows one server only six connections. */
function reconnect(): void {
  source?.close();
  if (liveState.value === "paused" || document.hidden) {
    hasMissedChanges = true;
    return;
  }
  source = new EventSource("/api/events");
  source.addEventListener("change", (event) => changes.set(JSON.parse(event.data)));
  source.addEventListener("open", () => {
    liveState.set("live");
    if (hasMissedChanges) changes.set([...ALL_TOPICS]);
  });
  source.addEventListener("error", () => {
    hasMissedChanges = true;
    liveState.set("offline");
  });
}
