import { useEffect, useState } from "preact/hooks";
import type { TemplateFile } from "../../../core/api.js";
import { imageType } from "../../file-kinds.js";

/**
 * An SVG in an `img` runs no script and loads nothing. Its address is a data URL, not a blob's, so
 * that it does not share the page's origin when it is opened in a tab of its own either.
 */
export function Picture({ file, alt }: { file: TemplateFile; alt: string }) {
  const [url, setUrl] = useState<string>();
  const [broken, setBroken] = useState<string>();
  useEffect(() => {
    const reader = new FileReader();
    reader.onload = () => setUrl(reader.result as string);
    reader.readAsDataURL(new Blob([file.bytes.slice()], { type: imageType(file.path) }));
    return () => reader.abort();
  }, [file]);

  if (!url) return null;
  if (broken === url) return <span class="chip">This image is damaged and cannot be drawn</span>;
  return <img src={url} alt={alt} onError={() => setBroken(url)} />;
}
