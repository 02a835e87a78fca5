// A report travels, so all that is in it is searched for each secret of the run before it is written.
import type { Diagnostic } from "../core/diagnostics.js";
import { screenForRun } from "../core/secrets.js";
import { isText } from "../core/text.js";
import { type Edit, withTextsEdited } from "../core/texts.js";
import { imageType } from "./file-kinds.js";
import type { ShownFile } from "./model.js";
import type { Showing } from "./readings.js";
import type { Session } from "./session.js";
import type { Source } from "./source.js";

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

/** A binary file is withheld, since a packed one could hold a secret unseen. */
function editedFile(file: ShownFile, edit: Edit): Partial<ShownFile> {
  if (!isText(file.bytes))
    return imageType(file.path) ? {} : { bytes: new Uint8Array(), sha256: "", shown: "withheld" };
  const text = Buffer.from(file.bytes).toString();
  return edit(text) === text ? {} : { bytes: Buffer.from(edit(text)), sha256: "", shown: "masked" };
}

export function shareableSession({ session, sides }: Showing): Session {
  if (!sourcesOf(session).some(({ template }) => template?.hasSecrets)) return session;
  const run = [...sides.values()].map(({ before, after }) => (before ? [before, after] : [after]));
  return withTextsEdited(
    session,
    (texts) => screenForRun(run, texts),
    (object, edit) => ("bytes" in object ? editedFile(object as ShownFile, edit) : {}),
  );
}
