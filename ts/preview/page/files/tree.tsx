import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { imageType } from "../../file-kinds.js";
import { formatBytes } from "../format.js";
import { Icon } from "../parts/icon.js";
import { useRows } from "../parts/rows.js";
import { Visible } from "../parts/visible.js";
import { fileHref, useRoute } from "../route.js";
import { foldersAbove, treeRows, type TreeNode } from "./tree-model.js";

const ROW_PX = 30;

interface TreeProps {
  root: TreeNode;
  selected: string;
  /** Whether folders start open. */
  expanded: boolean;
  /** Files that are listed although they are not uploaded. */
  valueFiles: ReadonlySet<string>;
  onChoose: () => void;
}

/** Follows the keyboard conventions of https://www.w3.org/WAI/ARIA/apg/patterns/treeview/. */
export function Tree({ root, selected, expanded, valueFiles, onChoose }: TreeProps) {
  const route = useRoute();
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const [cursorPath, setCursorPath] = useState(selected);
  const isOpen = (path: string) => toggled.get(path) ?? expanded;
  const setOpen = (paths: string[], open: boolean) =>
    setToggled(new Map([...toggled, ...paths.map((path) => [path, open] as const)]));

  const rows = useMemo(() => treeRows(root, isOpen), [root, toggled, expanded]);
  const { scroller, first, end, style, onScroll, reveal } = useRows(rows.length, ROW_PX, 100);
  const found = useMemo(() => rows.findIndex(({ node }) => node.path === cursorPath), [rows, cursorPath]);
  const cursor = Math.max(0, found);

  useLayoutEffect(() => {
    setOpen(foldersAbove(selected), true);
    setCursorPath(selected);
  }, [selected]);
  useLayoutEffect(() => reveal(cursor), [cursor]);

  const activate = ({ path, children }: TreeNode) => {
    setCursorPath(path);
    if (children) return setOpen([path], !isOpen(path));
    onChoose();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const node = rows[cursor]?.node;
    if (!node || event.altKey || event.ctrlKey || event.metaKey) return;
    const open = node.children && isOpen(node.path);
    const moveTo = (index: number) => setCursorPath(rows[index]?.node.path ?? node.path);
    const choose = () => {
      if (!node.children) location.hash = fileHref(route, node.path);
      activate(node);
    };
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(cursor + 1),
      ArrowUp: () => moveTo(cursor - 1),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => (open ? moveTo(cursor + 1) : node.children && activate(node)),
      ArrowLeft: () => (open ? activate(node) : setCursorPath(foldersAbove(node.path).at(-1) ?? node.path)),
      Enter: choose,
      " ": choose,
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <div
      class="tree"
      role="tree"
      aria-label="Files"
      aria-activedescendant={cursor >= first && cursor < end ? `tree-row-${cursor}` : undefined}
      tabIndex={0}
      ref={scroller}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div style={style}>
        {rows.slice(first, end).map(({ node, depth, position, siblings }, offset) => (
          <a
            key={node.path}
            id={`tree-row-${first + offset}`}
            class={first + offset === cursor ? "tree-row cursor" : "tree-row"}
            style={{ "--depth": depth }}
            role="treeitem"
            href={fileHref(route, node.children ? selected : node.path)}
            title={node.path}
            tabIndex={-1}
            aria-level={depth + 1}
            aria-posinset={position}
            aria-setsize={siblings}
            aria-expanded={node.children && isOpen(node.path)}
            aria-selected={node.path === selected}
            onClick={(event) => {
              if (node.children) event.preventDefault();
              scroller.current?.focus({ preventScroll: true });
              activate(node);
            }}
          >
            {node.children && <Icon name="chevron" />}
            <Icon name={node.children ? "folder" : imageType(node.path) ? "image" : "file"} />
            <span class="name">
              <Visible text={node.name} />
            </span>
            <small>{valueFiles.has(node.path) ? "values" : formatBytes(node.bytes)}</small>
          </a>
        ))}
      </div>
    </div>
  );
}
