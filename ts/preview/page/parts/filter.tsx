import { replaceRoute, useRoute } from "../route.js";

interface FilterRules<Item, Kind> {
  /** Of the items, in the plural. */
  noun: string;
  /** Each kind with its words, in the order in which they are offered. */
  kinds: readonly (readonly [kind: Kind, words: string])[];
  isOf: (item: Item, kind: Kind) => boolean;
  /** What a search looks in. Without it there is none. */
  textOf?: (item: Item) => string;
}

/** The items that the address asks for, and the controls that change it, with the total of each kind. */
export function useFilter<Item, Kind extends string>(items: readonly Item[], rules: FilterRules<Item, Kind>) {
  const { noun, kinds, isOf, textOf } = rules;
  const route = useRoute();
  const wanted = route.find?.trim().toLowerCase() ?? "";
  const found = textOf ? items.filter((it) => textOf(it).toLowerCase().includes(wanted)) : items;
  const having = (kind?: Kind) => (kind ? found.filter((it) => isOf(it, kind)) : found);
  const present = kinds.filter(([kind]) => items.some((it) => isOf(it, kind)));
  const only = present.find(([kind]) => kind === route.only)?.[0];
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
        {[[undefined, "in all"] as const, ...present].map(([kind, words]) => (
          <button aria-pressed={kind === only} onClick={() => replaceRoute({ ...route, only: kind })}>
            {having(kind).length} {words}
          </button>
        ))}
      </div>
    </>
  );
  return { shown: having(only), controls };
}
