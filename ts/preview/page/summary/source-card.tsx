import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ContentsOptions } from "../../../core/api.js";
import { counted } from "../../../report/words.js";
import { download } from "../download.js";
import { baseName } from "../format.js";
import { Icon } from "../parts/icon.js";
import { Visible } from "../parts/visible.js";
import { useRoute } from "../route.js";
import { packable, type Entry } from "../sources.js";
import { inCoreWorker } from "../workers.js";
import { Hash } from "./hash.js";
import { Options } from "./options.js";
import { PackedSize, Room, sizeLevel } from "./size.js";

const FORMATS: Record<string, string> = { directory: "folder", files: "example" };

interface SourceCardProps {
  entry: Entry;
  /** Its part in a comparison. */
  side?: "before" | "after";
  onOptions: (options: ContentsOptions) => void;
  onClose: () => void;
  /** More buttons. */
  children?: ComponentChildren;
}

export function SourceCard({ entry, side, onOptions, onClose, children }: SourceCardProps) {
  const { label, template, input } = entry;
  const route = useRoute();
  const [editing, setEditing] = useState(false);
  const contents = packable(entry);

  const downloadTar = async () => {
    if (!contents) return;
    const name = baseName(label).replace(/\.(tar|tar\.gz|tgz|zip)$/i, "") || "template";
    download(
      `${name}-${contents.contentHash.slice(0, 12)}.tar`,
      await inCoreWorker((core) => core.pack(contents)),
    );
  };

  return (
    <section class="card source-card" aria-label={side ?? "Summary"}>
      <header>
        <div class="title">
          {side && <span class={`chip ${side}`}>{side}</span>}
          <h2 title={label}>
            <Visible text={label} />
          </h2>
          {template && <span class="chip format">{FORMATS[template.format] ?? template.format}</span>}
          {template && <span class="quiet">{counted(template.files.length, "file")}</span>}
        </div>
        <div class="buttons">
          {children}
          {input && (
            <button onClick={() => setEditing(true)} title="Options">
              <Icon name="options" /> <span class="label">Options</span>
            </button>
          )}
          {contents && template?.isPackable && (
            <button onClick={() => void downloadTar()} title="Download the tar that Coder would receive">
              <Icon name="download" /> <span class="label">Download tar</span>
            </button>
          )}
          <button class="plain" aria-label={`Close ${label}`} title="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
        </div>
      </header>
      {template && (
        <dl>
          <Hash hash={template.contentHash} />
          <PackedSize template={template} />
          {(!side || sizeLevel(template) !== "fine") && (
            <Room template={template} route={{ ...route, side }} />
          )}
        </dl>
      )}
      {input?.kind === "folder" && (
        <p class="note">
          <Icon name="info" />
          <span>
            Browsers do not tell which files in a folder are executable, and may skip links, so the hash can
            differ from the command line's.{" "}
            <button class="link" onClick={() => setEditing(true)}>
              Name the executable files
            </button>
            , or open an archive.
          </span>
        </p>
      )}
      {template && !contents && (
        <p class="note">
          <Icon name="lock" />
          <span>
            Some files came here masked or withheld, so the tar cannot be downloaded. Run{" "}
            <code>cdktf-coder pack</code> for it.
          </span>
        </p>
      )}
      {editing && <Options options={entry.options} onApply={onOptions} onClose={() => setEditing(false)} />}
    </section>
  );
}
