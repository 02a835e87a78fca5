import { useState } from "preact/hooks";
import type { ComponentChildren } from "preact";
import { counted } from "../../../report/words.js";

interface PagedProps<Item> {
  items: readonly Item[];
  noun: string;
  pageSize?: number;
  children: (shown: Item[]) => ComponentChildren;
}

/** Draws the start of a list, and more on request, so that no list is long enough to freeze the page. */
export function Paged<Item>({ items, noun, pageSize = 200, children }: PagedProps<Item>) {
  const [count, setCount] = useState(pageSize);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button class="more" onClick={() => setCount(count + pageSize)}>
          Show more ({counted(items.length - count, noun)} left)
        </button>
      )}
    </>
  );
}
