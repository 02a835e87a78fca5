import { h, type ComponentChildren } from "preact";
import type { TemplateFile } from "../../../core/api.js";
import { imageType } from "../../file-kinds.js";
import type { MarkdownNode } from "../../workers/markdown.js";
import { Spans } from "../parts/code.js";
import { Icon } from "../parts/icon.js";
import { useJob } from "../parts/job.js";
import { Paged } from "../parts/paged.js";
import { Loading, State } from "../parts/state.js";
import { Visible } from "../parts/visible.js";
import { fileHref, useRoute } from "../route.js";
import { inTextWorker } from "../workers.js";
import { Picture } from "./picture.js";

interface ReadmeProps {
  path: string;
  text: string;
  files: ReadonlyMap<string, TemplateFile>;
}

/** The path in the template that a link from `path` leads to, if it leads into the template. */
function linkedPath(href: string, path: string): string | undefined {
  try {
    const url = new URL(href, `template://root/${path.split("/").map(encodeURIComponent).join("/")}`);
    return url.host === "root" ? decodeURIComponent(url.pathname.slice(1)).normalize() : undefined;
  } catch {
    return undefined;
  }
}

export function Readme({ path, text, files }: ReadmeProps) {
  const route = useRoute();
  const nodes = useJob((signal) => inTextWorker((it) => it.parseMarkdown(text), signal), [text]).current;
  if (nodes === undefined) return <Loading>Rendering…</Loading>;
  if (nodes === null) {
    return (
      <State icon="warning" title="This file could not be rendered">
        <p>Choose Source to read it as text.</p>
      </State>
    );
  }

  const link = (href: string, children: ComponentChildren) => {
    if (/^https?:\/\//i.test(href)) {
      return (
        <a href={href} target="_blank" rel="noopener noreferrer">
          {children}
        </a>
      );
    }
    const target = linkedPath(href, path);
    if (target === undefined || target === path || !files.has(target)) return children;
    return <a href={fileHref(route, target)}>{children}</a>;
  };

  const image = (source: string, alt: string) => {
    const file = files.get(linkedPath(source, path) ?? "");
    if (file && imageType(file.path)) return <Picture file={file} alt={alt} />;
    return (
      <span class="chip" title={source}>
        <Icon name="image" /> {alt || "Image"} (not in the template, so not loaded)
      </span>
    );
  };

  const draw = (node: MarkdownNode): ComponentChildren => {
    if (typeof node === "string") return <Visible text={node} />;
    if (node.type === "image") return image(node.source, node.alt);
    if (node.type === "code") {
      return <pre>{node.lines.map((spans, index) => [index > 0 && "\n", <Spans spans={spans} />])}</pre>;
    }
    const children = node.children.map(draw);
    if (node.tag === "a") return link(node.href ?? "", children);
    if (node.alert) {
      return (
        <blockquote class={`alert alert-${node.alert}`}>
          <strong>{node.alert}</strong>
          {children}
        </blockquote>
      );
    }
    // The page has two levels of headings above the file's own.
    const level = /^h(\d)$/.exec(node.tag)?.[1];
    return h(node.tag, { start: node.start, "aria-level": level && Number(level) + 2 }, children);
  };

  return (
    <div class="readme" role="region" aria-label="Rendered file" tabIndex={0}>
      <article>
        <Paged items={nodes} noun="block" pageSize={500}>
          {(shown) => shown.map(draw)}
        </Paged>
      </article>
    </div>
  );
}
