import type { About } from "../../src/server/app.ts";
import type { Section } from "../../src/server/services.ts";
import { Store } from "./store.ts";

/** Set before any page is drawn. */
export const about = new Store<About>({ version: "", home: "", disabled: [] });

export function isEnabled(section: Section): boolean {
  return !about.value.disabled.includes(section);
}
