import { replaceRoute, useRoute } from "../route.js";

interface FilterRules<Item, Kind> {
  /** Of the items, in the plural. */
  noun: string;
  /** In the order in which they are offered. */
  kinds: readonly Kind[];
  /** A kind's total in words. By default, the number and the kind. */
  totalOf?: (kind: Kind, count: number) => string;
  isOf: (item: Item, kind: Kind) => boolean;
  /** What a search looks in. Without it there is none. */
  textOf?: (item: Item) => string;
}

/** The items that the address asks for, and the controls that change it, with the total of each kind. */
export function useFilter<Item, Kind extends string>(items: readonly Item[], rules: FilterRules<Item, Kind>) {
  const { noun, kinds, isOf, textOf, totalOf = (kind, count) => `${count} ${kind}` } = rules;
  const route = useRoute();
  const wanted = route.find?.trim().toLowerCase() ?? "";
  const found = textOf ? items.filter((it) => textOf(it).toLowerCase().includes(wanted)) : items;
  const having = (kind?: Kind) => (kind ? found.filter((it) => isOf(it, kind)) : found);
  const present = kinds.filter((kind) => items.some((it) => isOf(it, kind)));
  const only = present.find((kind) => kind === route.only);
  const controls = (
    <>
      {textOf && (
        <input
          type="search"
          aria-label={`Find ${noun}`}
          placeholder={`Find ${noun}`}
          value={route.find ?? ""}
          onInput={({ currentTarget }) => replaceRoute({ ...route, find: currentTarget.value })}
        />
      )}
      <div class="switch" role="group" aria-label={`Filter the ${noun}`}>
        {[undefined, ...present].map((kind) => (
          <button aria-pressed={kind === only} onClick={() => replaceRoute({ ...route, only: kind })}>
            {kind ? totalOf(kind, having(kind).length) : `${found.length} in all`}
          </button>
        ))}
      </div>
    </>
  );
  return { shown: having(only), controls };
}
