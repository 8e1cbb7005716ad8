import type { EntryWindow } from "../../../src/server/routes/session.ts";
import { type ApiError, request } from "../../data/api.ts";
import { oneAtATime } from "../../data/one-at-a-time.ts";
import { type Query, withQuery } from "../../data/router.ts";
import { Store } from "../../data/store.ts";
import { isNearEdge, type Place, placeIn, restore } from "./scroll-place.ts";

/** A window is not worth fetching for fewer new entries than this. */
const LEAST_STEP = 8;

/** An entry to bring on screen, by its id or its position. */
export type Target = { around: string } | { at: number };

export interface ScrollerState {
  window?: EntryWindow;
  /** The id of the entry that was last jumped to. */
  current?: string;
  /** The link named an entry that is not in this view. */
  isTargetMissing?: boolean;
  error?: ApiError;
}

/** Keeps the entries around the reader loaded, and the reader's place still while they change. */
export class Scroller {
  readonly state = new Store<ScrollerState>({});
  list: HTMLElement | null = null;
  readonly #loadInTurn = oneAtATime(() => this.#load());
  #view: Query = {};
  #drawn: EntryWindow | undefined;
  #place: Place | undefined;
  #target: Target | undefined;
  #isLoading = false;
  #isJumping = false;

  constructor(readonly url: string) {}

  show(view: Query, around?: string): void {
    this.#view = view;
    if (around) this.#target = { around };
    this.refresh();
  }

  jumpTo(target: Target): void {
    this.#target = target;
    this.refresh();
  }

  async refresh(): Promise<void> {
    this.#isLoading = true;
    await this.#loadInTurn();
    this.#isLoading = false;
    if (!this.state.value.error) this.onScroll();
  }

  onScroll(): void {
    const drawn = this.#drawn;
    if (this.#isLoading || !this.list || !drawn || !isNearEdge(this.list, drawn)) return;
    const moved = Math.abs(placeIn(this.list, drawn).position - (drawn.focus ?? 0));
    if (moved >= LEAST_STEP) this.refresh();
  }

  /** The position that "next" and "previous" count from: the current entry, or else just above the screen. */
  get cursor(): number {
    if (!this.list || !this.#drawn) return -1;
    const index = this.#drawn.entries.findIndex((entry) => entry.id === this.state.value.current);
    const box = this.list.children[index]?.getBoundingClientRect();
    const isOnScreen = box && box.bottom > 0 && box.top < innerHeight;
    return isOnScreen ? this.#drawn.offset + index : placeIn(this.list, this.#drawn).position - 0.5;
  }

  /** To be called once the list shows the state's window, before the browser paints it. */
  settle(): void {
    const { list } = this;
    const { window } = this.state.value;
    if (!list || !window) return;
    this.#drawn = window;
    restore(list, window, this.#isJumping ? undefined : this.#place);
    list.style.minHeight = "";
    if (this.#isJumping) (list.querySelector(".current") ?? list).scrollIntoView();
  }

  async #load(): Promise<void> {
    const target = this.#target;
    this.#target = undefined;
    const place = this.#here();
    const where = target ?? (place?.id ? { around: place.id } : { at: place?.position });
    try {
      const window = await request<EntryWindow>(withQuery(this.url, { ...this.#view, ...where }));
      const isLost = window.focus === undefined;
      const focused = window.entries[(window.focus ?? -1) - window.offset];
      this.#place = this.#here();
      this.#isJumping = target ? !isLost : isLost;
      // Until it has its new padding, the list must not shrink and pull the page up with it.
      if (this.list) this.list.style.minHeight = `${this.list.offsetHeight}px`;
      const kept = isLost ? undefined : this.state.value.current;
      const isTargetMissing = target ? isLost : this.state.value.isTargetMissing;
      this.state.set({ window, current: target ? focused?.id : kept, isTargetMissing });
      // Preact draws in a microtask, and the next request starts from what it drew.
      await new Promise((drawn) => setTimeout(drawn));
    } catch (error) {
      this.state.set({ ...this.state.value, error: error as ApiError });
    }
  }

  #here(): Place | undefined {
    return this.list && this.#drawn ? placeIn(this.list, this.#drawn) : undefined;
  }
}
