import * as z from "zod/mini";
import { wholeNumber } from "./request.ts";

export const PAGE_SIZE = 50;

export interface Paged<Item> {
  items: Item[];
  page: number;
  /** How many items come before this page. */
  offset: number;
  hasMore: boolean;
  /** Left out where counting would mean reading everything. */
  total?: number;
}

export const pageNumber = z._default(wholeNumber(1, 1_000_000), 1);

export function pageOf<Item>(all: Item[] | IteratorObject<Item>, page: number): Paged<Item> {
  const offset = (page - 1) * PAGE_SIZE;
  const items = Iterator.from(all)
    .drop(offset)
    .take(PAGE_SIZE + 1)
    .toArray();
  const total = Array.isArray(all) ? all.length : undefined;
  return { items: items.slice(0, PAGE_SIZE), page, offset, hasMore: items.length > PAGE_SIZE, total };
}
