import { html } from "htm/preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Resource } from "../data/api.ts";
import { Icon } from "./icon.ts";

/**
 * Keeps a list still while the reader is down in it, or `isInUse`: new rows would push away the one being read.
 * Returns what to show, and a button that appears when something newer is waiting.
 */
export function useHeld<Data>(
  resource: Resource<Data>,
  isInUse = false,
): [Resource<Data>, ComponentChildren] {
  const shown = useRef(resource);
  const [, setReleases] = useState(0);
  const isWaiting =
    (isInUse || scrollY > 0) &&
    !resource.isStale &&
    !shown.current.isStale &&
    shown.current.data !== undefined &&
    JSON.stringify(shown.current.data) !== JSON.stringify(resource.data);
  if (!isWaiting) shown.current = resource;

  const redraw = () => setReleases((releases) => releases + 1);
  useEffect(() => {
    const onScroll = () => isWaiting && scrollY === 0 && redraw();
    addEventListener("scroll", onScroll);
    return () => removeEventListener("scroll", onScroll);
  }, [isWaiting]);

  function release(): void {
    shown.current = resource;
    scrollTo(0, 0);
    redraw();
  }
  const button = html`<button type="button" class="button primary floating" onClick=${release}>
    <${Icon} name="up" />Show the latest
  </button>`;
  return [shown.current, isWaiting && button];
}
