import type { Location } from "../../../core/api.js";
import { fileHref, useRoute } from "../route.js";
import { Visible } from "./visible.js";

/** A link to a line of a file. */
export function Place({ location: { file, line } }: { location: Location }) {
  return (
    <a class="place" href={fileHref(useRoute(), file, line)}>
      <Visible text={line ? `${file}:${line}` : file} />
    </a>
  );
}
