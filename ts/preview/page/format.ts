const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const precise = new Intl.NumberFormat("en", { maximumFractionDigits: 1, useGrouping: false });

/** As the core words sizes. Its own function is out of reach, since the wasm lives in the worker. */
export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1024 ** 2) return `${precise.format(bytes / 1024)} KiB`;
  return `${precise.format(bytes / 1024 ** 2)} MiB`;
}

/** As in `1 file` and `1,200 files`. */
export function counted(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
