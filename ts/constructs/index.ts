// The constructs, written against cdktf. The build makes the cdktn entry by swapping the module's name.
import "./library.js";

export { DataCoderTemplate, type DataCoderTemplateProps } from "./data-template.js";
export type { Grantee } from "./grants.js";
export { CoderProvider, type CoderProviderProps } from "./provider.js";
export { CoderRollout, type CoderRolloutProps } from "./rollout.js";
export { CoderSecret, type CoderSecretProps } from "./secret.js";
export type { AutoStopRequirement, TemplateSettings } from "./settings.generated.js";
export type { MutableTemplateSettings } from "./settings.js";
export type { DiagnosticCode, StrictnessProps } from "./strictness.js";
export type { ITemplate } from "./template-interface.js";
export type {
  AccessEntry,
  CoderTemplateProps,
  TemplateAcl,
  TemplateVersionProps,
  VariableValue,
  VersionTestProps,
  WhenBuiltProps,
} from "./template-props.js";
export { CoderTemplate } from "./template.js";
export type { TemplateVersion, TemplateVersionAttributes, VersionContents } from "./version.js";
