import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";

/** What the page shows. It lives in the URL's fragment, which browsers never send. */
export interface Route {
  /** `fleet` for the workspaces of every template. */
  page?: string;
  example?: string;
  /** One of a review's, or of the fleet's. */
  template?: string;
  /** Set to compare the two sources the other way round. */
  swap?: string;
  /** The form's answers, as a query string. */
  answers?: string;
  preset?: string;
  /** The sources that those two were chosen for. */
  for?: string;
  /** The kind of item to list, the text that it must hold, and the order. */
  only?: string;
  find?: string;
  sort?: string;
  /** `before` to look at the first of two sources. */
  side?: string;
  tab?: string;
  file?: string;
  /** One line, or a range such as `4-9`. */
  line?: string;
  /** `source` to see the text of a README or an SVG. */
  view?: string;
}

export const RouteContext = createContext<Route>({});

export function useRoute(): Route {
  return useContext(RouteContext);
}

export function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Where the reader was in a view on following one of its links. It is that step's state in the history. */
interface Departure {
  hash: string;
  scrollY: number;
  href: string;
}

/** By page, where its list of templates was left. */
const lists = new Map<string | undefined, Departure>();

/** Leads back to a page's list, as it was filtered and sorted. */
export function listHref(page?: string): string {
  return lists.get(page)?.hash || hrefOf({ page });
}

function noteDeparture({ target }: MouseEvent): void {
  const href = target instanceof Element && target.closest("a")?.getAttribute("href");
  if (!href || href === location.hash) return;
  const [departure, { page, template }] = [{ hash: location.hash, scrollY, href }, currentRoute()];
  history.replaceState(departure, "");
  if (!template) lists.set(page, departure);
}

/** The browser's own attempt comes before the view is drawn again. */
function returnTo(departure?: Departure | null): void {
  if (departure?.hash !== location.hash) return;
  const link = [...document.links].find((it) => it.getAttribute("href") === departure.href);
  link?.focus({ preventScroll: true });
  scrollTo({ top: departure.scrollY });
}

/** The route in the address bar, kept up to date. */
export function useAddressBar(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener("hashchange", update);
    addEventListener("click", noteDeparture);
    update();
    return () => {
      removeEventListener("hashchange", update);
      removeEventListener("click", noteDeparture);
    };
  }, []);
  const route = useMemo(currentRoute, [hash]);
  useLayoutEffect(() => scrollTo({ top: 0 }), [route.page, route.template]);
  useLayoutEffect(() => returnTo(lists.get(route.page)), [route.template]);
  useLayoutEffect(() => returnTo(history.state as Departure | null), [hash]);
  return route;
}

export function hrefOf(route: Route): string {
  const entries = Object.entries(route).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#${new URLSearchParams(entries).toString().replaceAll("%2F", "/")}`;
}

/** What stays the same from one view of the open sources to the next. */
export function scopeOf(route: Route): Route {
  const { example, template, swap, answers, preset } = route;
  return { example, template, swap, for: route.for, preset, answers };
}

/** Changes the address with no step in the history, and has the page follow at once. */
export function replaceRoute(route: Route): void {
  history.replaceState(null, "", hrefOf(route));
  dispatchEvent(new Event("hashchange"));
}

export function fileHref(route: Route, file: string, line?: number | string): string {
  return hrefOf({
    ...scopeOf(route),
    side: route.side === "before" ? route.side : undefined,
    file,
    line: line?.toString(),
  });
}

export function lineRange({ line }: Route): [first: number, last: number] | undefined {
  const match = /^(\d+)(?:-(\d+))?$/.exec(line ?? "");
  if (!match) return undefined;
  const ends = [Number(match[1]), Number(match[2] ?? match[1])];
  return [Math.min(...ends), Math.max(...ends)];
}
