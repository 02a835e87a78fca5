import type { FileChange, Risk } from "../../../core/api.js";
import { imageType } from "../../file-kinds.js";
import type { ShownFile } from "../../model.js";
import { Picture } from "../files/picture.js";
import { formatBytes } from "../format.js";
import { Visible } from "../parts/visible.js";
import { fileHref, useRoute } from "../route.js";
import { Lines } from "./lines.js";

interface FileChangeProps {
  change: FileChange;
  before?: ShownFile;
  after?: ShownFile;
  split: boolean;
  /** Of the whole change. */
  risks: Risk[];
}

/** Why a change has no lines to show. */
function remark({ change, before, after }: FileChangeProps): string {
  const sizes = [before, after].flatMap((file) => (file ? [formatBytes(file.size)] : [])).join(" → ");
  if (!change.bytesChanged) return "The contents are the same.";
  if (change.binary) return `Binary file, ${sizes}.`;
  if (change.tooLarge) return `Too large to compare by line, ${sizes}.`;
  if (change.withheld) return "Not compared by line while a file that sets a secret does not parse.";
  return "Empty file.";
}

export function FileChangeView(props: FileChangeProps) {
  const route = useRoute();
  const { status, path, before, after, additions, deletions, hunks, bytesChanged } = props.change;
  const modeChanged = (before?.executable ?? false) !== after?.executable && after !== undefined;
  const pictures = Object.entries({ Before: props.before, After: props.after }).flatMap(([side, file]) =>
    bytesChanged && file?.shown === "intact" && imageType(file.path) ? [{ side, file }] : [],
  );
  return (
    <article class="change">
      <header class="toolbar">
        <span class={`chip status-${status}`}>{status}</span>
        <h4 class="path">
          {status === "renamed" && (
            <span class="quiet">
              <Visible text={before?.path ?? ""} /> →{" "}
            </span>
          )}
          <a href={fileHref({ ...route, side: after ? undefined : "before" }, path)}>
            <Visible text={path} />
          </a>
        </h4>
        {modeChanged && (
          <span class="chip">
            {!before ? "executable" : after.executable ? "now executable" : "no longer executable"}
          </span>
        )}
        {!(after ?? before)?.uploaded && <span class="chip">values, not uploaded</span>}
        <span class="spacer" />
        {additions > 0 && <small class="status-added">+{additions}</small>}
        {deletions > 0 && <small class="status-removed">−{deletions}</small>}
      </header>
      {pictures.length > 0 && (
        <div class="picture">
          {pictures.map(({ side, file }) => (
            <figure>
              <Picture file={file} alt="" />
              <figcaption class="chip">{side}</figcaption>
            </figure>
          ))}
        </div>
      )}
      {hunks.length > 0 ? (
        <Lines {...props} split={props.split && before !== undefined && after !== undefined} />
      ) : (
        <p class="remark">{remark(props)}</p>
      )}
    </article>
  );
}
