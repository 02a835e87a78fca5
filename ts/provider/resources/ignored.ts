// `ignore_changes`. Terraform tells a provider nothing of it, and only copies stored values into the configuration.
import { isDeepStrictEqual } from "node:util";
import type { Schema, Values } from "../protocol/index.js";
import { isSet, objects } from "./attributes.js";
import { templateSchema, versionSchema } from "./schema.js";

/** Whether the configuration's `versions` is the stored list, whose sources may since have changed or gone. */
export function ignoresVersions(config: Values, prior: Values | null): boolean {
  const [entries, stored] = [objects(config.versions), objects(prior?.versions)];
  if (!prior || entries.length === 0 || entries.length !== stored.length) return false;
  // No configuration can set these.
  if (entries.every((entry) => isSet(entry.id) || isSet(entry.content_hash))) return true;
  // With `all`, Terraform clears those, but copies every setting that Coder chose.
  return (
    isCopy({ ...config, versions: null }, { ...prior, versions: null }, templateSchema) &&
    entries.every((entry, index) => isCopy(entry, stored[index]!, versionSchema))
  );
}

function isCopy(config: Values, stored: Values, schema: Schema): boolean {
  return Object.entries(schema)
    .filter(([, { optional, required }]) => optional || required)
    .every(([name]) => isDeepStrictEqual(config[name] ?? null, stored[name] ?? null));
}
