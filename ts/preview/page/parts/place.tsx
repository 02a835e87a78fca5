import type { Location } from "../../../core/api.js";
import { fileHref, useRoute } from "../route.js";
import { Visible } from "./visible.js";

/** A link to a line of a file, by default on the side that is open. */
export function Place({ location: { file, line }, side }: { location: Location; side?: "before" | "after" }) {
  const route = useRoute();
  return (
    <a class="place" href={fileHref({ ...route, side: side ?? route.side }, file, line)}>
      <Visible text={line ? `${file}:${line}` : file} />
    </a>
  );
}
