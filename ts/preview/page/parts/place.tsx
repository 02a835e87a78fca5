import type { Location } from "../../../core/api.js";
import { fileHref, useRoute } from "../route.js";
import { Visible } from "./visible.js";

interface PlaceProps {
  location: Location;
  /** By default, the one that is open. */
  side?: "before" | "after";
  isLinked?: boolean;
}

/** A link to a line of a file. */
export function Place({ location: { file, line }, side, isLinked = true }: PlaceProps) {
  const route = useRoute();
  const href = fileHref({ ...route, side: side ?? route.side }, file, line);
  return (
    <a class="place" href={isLinked ? href : undefined}>
      <Visible text={line ? `${file}:${line}` : file} />
    </a>
  );
}
