// What the Node and browser entry points have in common.
export * from "./diagnostics.js";
export type {
  Adjustment,
  Contents,
  Excluded,
  FileValue,
  Format,
  Module,
  ModuleCall,
  Provider,
  TemplateFile,
  Variable,
} from "../../pkg/core.js";
export {
  type ContentsOptions,
  type DirectoryReader,
  type EntryKind,
  formatBytes,
  maxInputBytes,
  pack,
  packWithValues,
  readArchive,
  readArchiveBase64,
  readDirectory,
  readFiles,
  readStoredArchive,
} from "./contents.js";
export * from "./diff.js";
export * from "./parameters.js";
export * from "./variables.js";
