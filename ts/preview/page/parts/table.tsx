import type { ComponentChildren } from "preact";
import { Paged } from "./paged.js";

interface TableProps<Item> {
  label: string;
  items: readonly Item[];
  /** By heading. The first column names the row. */
  columns: Record<string, (item: Item) => ComponentChildren>;
}

/** A table that becomes a list of cards on a narrow screen. */
export function Table<Item>({ label, items, columns }: TableProps<Item>) {
  const cells = Object.entries(columns);
  return (
    <Paged items={items} noun="row">
      {(shown) => (
        <table class="table" aria-label={label}>
          <thead>
            <tr>
              {cells.map(([heading]) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((item) => (
              <tr>
                {cells.map(([heading, cell], index) =>
                  index === 0 ? (
                    <th scope="row">{cell(item)}</th>
                  ) : (
                    <td data-heading={heading}>{cell(item)}</td>
                  ),
                )}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}
