// What the Node and browser entry points have in common.
export * from "./diagnostics.js";
export type {
  Contents,
  Excluded,
  FileValue,
  Format,
  Module,
  TemplateFile,
  Variable,
} from "../../pkg/core.js";
