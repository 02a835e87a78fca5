// Colours and Markdown have a worker of their own: their regular expressions can be slow on odd
// input, and the page ends this worker when they are, without disturbing the core.
import { expose } from "comlink";
import { highlight } from "./highlight.js";
import { parseMarkdown } from "./markdown.js";

const api = { highlight, parseMarkdown };
export type TextWorker = typeof api;
expose(api);
