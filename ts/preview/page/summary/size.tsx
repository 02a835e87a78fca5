import { useMemo } from "preact/hooks";
import type { Template } from "../../model.js";
import { buildTree, childrenOf, type TreeNode } from "../files/tree-model.js";
import { formatBytes } from "../format.js";
import { Visible } from "../parts/visible.js";
import { fileHref, type Route } from "../route.js";

const NAMED_PARTS = 4;

interface Part {
  label: string;
  bytes: number;
  /** The largest file in it. */
  file?: string;
}

function largestFirst(node: TreeNode): TreeNode[] {
  return childrenOf(node).sort((a, b) => b.bytes - a.bytes);
}

function partOf(node: TreeNode): Part {
  let largest = node;
  while (largest.children) largest = largestFirst(largest)[0] ?? { ...largest, children: undefined };
  const label = largest.bytes === node.bytes ? largest.path : `${node.path}/`;
  return { label, bytes: node.bytes, file: largest.path };
}

function partsOf({ files, packedBytes }: Template): Part[] {
  const root = buildTree(files);
  const named = largestFirst(root).slice(0, NAMED_PARTS).map(partOf);
  return [
    ...named,
    { label: "other files", bytes: named.reduce((rest, { bytes }) => rest - bytes, root.bytes) },
    { label: "tar overhead", bytes: packedBytes - root.bytes },
  ].filter(({ bytes }) => bytes > 0);
}

export function sizeLevel({ packedBytes, maxArchiveBytes }: Template) {
  return packedBytes >= maxArchiveBytes ? "error" : packedBytes >= 0.8 * maxArchiveBytes ? "warning" : "fine";
}

export function PackedSize({ template }: { template: Template }) {
  const { packedBytes, maxArchiveBytes } = template;
  const level = sizeLevel(template);
  return (
    <div class={`packed ${level}`}>
      <dt>Packed size</dt>
      <dd>
        <p>
          <strong>{formatBytes(packedBytes)}</strong> {level === "error" ? "is over the limit of" : "of"}{" "}
          {formatBytes(maxArchiveBytes)}
        </p>
        <div class="bar">
          <span style={{ width: `${Math.min(1, packedBytes / maxArchiveBytes) * 100}%` }} />
        </div>
      </dd>
    </div>
  );
}

export function Room({ template, route }: { template: Template; route: Route }) {
  const parts = useMemo(() => partsOf(template), [template]);
  const colour = ({ file, label }: Part, index: number) =>
    file ? `part-${index}` : label === "other files" ? "part-other" : "part-overhead";
  return (
    <div class="room">
      <dt>What takes the room</dt>
      <dd>
        <div class="bar">
          {parts.map((part, index) => (
            <span class={colour(part, index)} style={{ flexGrow: part.bytes }} title={part.label} />
          ))}
        </div>
        <ul>
          {parts.map((part, index) => (
            <li>
              <i class={colour(part, index)} />
              {part.file ? (
                <a href={fileHref(route, part.file)} title={part.label}>
                  <Visible text={part.label} />
                </a>
              ) : (
                part.label
              )}
              <small>{formatBytes(part.bytes)}</small>
            </li>
          ))}
        </ul>
      </dd>
    </div>
  );
}
