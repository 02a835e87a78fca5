// A report travels, so all that is in it is searched for each secret of the run before it is written.
import type { Diagnostic } from "../core/diagnostics.js";
import { screenForRun } from "../core/secrets.js";
import { isText } from "../core/text.js";
import { imageType } from "./file-kinds.js";
import type { ShownFile } from "./model.js";
import type { Showing } from "./readings.js";
import type { Session } from "./session.js";
import type { Source } from "./source.js";

/** These keys hold words of our own, which a secret can equal only by chance. */
const OWN_WORDS = new Set("code format kind level origin outcome severity shown status".split(" "));

function sourcesOf({ sources, review }: Session): Source[] {
  return review ? review.templates.flatMap(({ session }) => session.sources) : sources;
}

/** An error for each file that may set a secret and cannot be parsed. Another file could repeat that secret. */
export function unknownSecrets({ sources, review }: Session): Diagnostic[] {
  if (review) return review.templates.flatMap(({ session }) => unknownSecrets(session));
  const files = new Set(sources.flatMap(({ template }) => template?.unparsed ?? []));
  return [...files].map((file) => ({
    severity: "error",
    code: "secrets-unknown",
    summary: `no report is written, since the secrets of ${sources.at(-1)?.label} cannot be known`,
    detail: "This file may set one, and does not parse. Mend it: `cdktf-coder inspect` says where it breaks.",
    location: { file },
  }));
}

type Edit = (text: string) => string;

/** A binary file is withheld, since a packed one could hold a secret unseen. */
function editedFile(file: ShownFile, edit: Edit): Partial<ShownFile> {
  if (!isText(file.bytes))
    return imageType(file.path) ? {} : { bytes: new Uint8Array(), sha256: "", shown: "withheld" };
  const text = Buffer.from(file.bytes).toString();
  return edit(text) === text ? {} : { bytes: Buffer.from(edit(text)), sha256: "", shown: "masked" };
}

/** A copy in which every text is edited, however deep it lies. */
function edited(value: unknown, edit: Edit): unknown {
  if (typeof value === "string") return edit(value);
  if (Array.isArray(value)) return value.map((it) => edited(it, edit));
  if (!value || typeof value !== "object" || value instanceof Uint8Array) return value;
  const parts = Object.entries(value).map(
    ([key, it]) => [key, OWN_WORDS.has(key) ? it : edited(it, edit)] as const,
  );
  return { ...Object.fromEntries(parts), ...("bytes" in value && editedFile(value as ShownFile, edit)) };
}

export function withoutSecrets({ session, sides }: Showing): Session {
  if (!sourcesOf(session).some(({ template }) => template?.hasSecrets)) return session;
  const found = new Set<string>();
  edited(session, (text) => (found.add(text), text));
  const run = [...sides.values()].map(({ before, after }) => (before ? [before, after] : [after]));
  const screened = screenForRun(run, [...found]);
  const replacements = new Map([...found].map((text, at) => [text, screened[at]!]));
  return edited(session, (text) => replacements.get(text)!) as Session;
}
