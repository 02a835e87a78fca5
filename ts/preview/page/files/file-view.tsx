import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Diagnostic } from "../../../core/api.js";
import { imageType, isMarkdown, textOf } from "../../file-kinds.js";
import type { ShownFile } from "../../model.js";
import { download } from "../download.js";
import { baseName, formatBytes } from "../format.js";
import { Icon } from "../parts/icon.js";
import { State } from "../parts/state.js";
import { Visible } from "../parts/visible.js";
import { hrefOf, useRoute } from "../route.js";
import { Picture } from "./picture.js";
import { Readme } from "./readme.js";
import { SourceText } from "./source-text.js";

// Even if every byte is a line, the lines fit in the tallest box that browsers can lay out.
const MAX_TEXT_BYTES = 768 * 1024;
const MAX_IMAGE_BYTES = 4 * 1024 * 1024;

interface FileViewProps {
  file: ShownFile;
  files: ReadonlyMap<string, ShownFile>;
  isValueFile: boolean;
  diagnostics: Diagnostic[];
  /** Goes before the file's path. */
  children: ComponentChildren;
}

export function FileView({ file, files, isValueFile, diagnostics, children }: FileViewProps) {
  const route = useRoute();
  const { path, bytes } = file;
  const name = baseName(path);
  const binary = useMemo(() => bytes.includes(0), [bytes]);
  const text = useMemo(() => (binary || bytes.length > MAX_TEXT_BYTES ? undefined : textOf(bytes)), [bytes]);
  const isImage = imageType(path) !== undefined && bytes.length <= MAX_IMAGE_BYTES;
  const hasTwoViews = Boolean(text) && (isImage || isMarkdown(path));
  const asSource = hasTwoViews && (route.view === "source" || route.line !== undefined);
  const save = () => download(name, bytes);

  const body = () => {
    if (file.shown === "withheld") {
      return (
        <State icon="lock" title="Not in this report">
          <p>It is binary, and cannot be searched for secrets.</p>
        </State>
      );
    }
    if (bytes.length === 0) return <State icon="file" title="This file is empty" />;
    if (isImage && !asSource) {
      return (
        <div class="picture">
          <Picture file={file} alt={name} />
        </div>
      );
    }
    if (text === undefined) {
      return (
        <State icon={binary ? "binary" : "file"} title={binary ? "Binary file" : "Too large to show"}>
          <p>
            {formatBytes(file.size)}
            {binary ? ", not text." : `. Text is shown up to ${formatBytes(MAX_TEXT_BYTES)}.`}
          </p>
          <button onClick={save}>
            <Icon name="download" /> Download this file
          </button>
        </State>
      );
    }
    if (hasTwoViews && !asSource) return <Readme key={path} path={path} text={text} files={files} />;
    const problems = diagnostics.filter(({ location }) => location?.file === path);
    return <SourceText key={path} path={path} text={text} diagnostics={problems} />;
  };

  const viewHref = (view?: string) => hrefOf({ ...route, file: path, line: undefined, view });
  return (
    <div class="file-view">
      <header class="toolbar">
        {children}
        <h3 class="path">
          <span class="quiet">
            <Visible text={path.slice(0, -name.length)} />
          </span>
          <Visible text={name} />
        </h3>
        {file.executable && <span class="chip">executable</span>}
        {isValueFile && <span class="chip">read for values, not uploaded</span>}
        {file.shown === "masked" && (
          <span class="chip">
            <Icon name="lock" /> secrets masked
          </span>
        )}
        <span class="spacer" />
        {hasTwoViews && (
          <div class="switch">
            <a href={viewHref()} aria-current={!asSource}>
              Preview
            </a>
            <a href={viewHref("source")} aria-current={asSource}>
              Source
            </a>
          </div>
        )}
        {file.shown === "intact" && (
          <button class="plain" aria-label={`Download ${name}`} title="Download" onClick={save}>
            <Icon name="download" />
          </button>
        )}
      </header>
      {body()}
    </div>
  );
}
