import type { ShownFile, Template } from "../../model.js";

export interface TreeNode {
  name: string;
  path: string;
  /** Of the file, or of all that the folder holds. */
  bytes: number;
  /** Absent for a file. */
  children?: Map<string, TreeNode>;
}

export interface TreeRow {
  node: TreeNode;
  depth: number;
  /** Among its siblings, counting from 1. */
  position: number;
  siblings: number;
}

export function filesByPath({ files, valueFiles }: Template): Map<string, ShownFile> {
  return new Map([...files, ...valueFiles].map((file) => [file.path, file]));
}

export function buildTree(files: readonly ShownFile[]): TreeNode {
  const root: TreeNode = { name: "", path: "", bytes: 0 };
  for (const file of files) {
    const bytes = file.size;
    let node = root;
    root.bytes += bytes;
    for (const name of file.path.split("/")) {
      const children = (node.children ??= new Map<string, TreeNode>());
      node = children.get(name) ?? { name, path: node === root ? name : `${node.path}/${name}`, bytes: 0 };
      children.set(name, node);
      node.bytes += bytes;
    }
  }
  return root;
}

export function childrenOf(node: TreeNode): TreeNode[] {
  return [...(node.children?.values() ?? [])];
}

/** The rows on show, folders first. */
export function treeRows(root: TreeNode, isOpen: (path: string) => boolean): TreeRow[] {
  const rows: TreeRow[] = [];
  const add = (folder: TreeNode, depth: number) => {
    const nodes = childrenOf(folder).sort((a, b) => Number(!a.children) - Number(!b.children));
    nodes.forEach((node, index) => {
      rows.push({ node, depth, position: index + 1, siblings: nodes.length });
      if (node.children && isOpen(node.path)) add(node, depth + 1);
    });
  };
  add(root, 0);
  return rows;
}

/** The folders above a path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}
