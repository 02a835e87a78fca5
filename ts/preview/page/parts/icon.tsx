const PATHS = {
  archive: "M2 5l6-3 6 3v6l-6 3-6-3zM2 5l6 3 6-3M8 8v6",
  arrow: "M3 8h10M9 4l4 4-4 4",
  binary: "M3 2.5h3v4.5H3zM10 9h3v4.5h-3zM10.5 3.5l1-1V7M3.5 10l1-1v4.5",
  check: "M3 8.5l3.5 3.5L13 4.5",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  compare: "M2.5 3h4v10h-4zM9.5 3h4v10h-4z",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
  error: "M8 1.75a6.25 6.25 0 100 12.5 6.25 6.25 0 000-12.5zM5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
  file: "M3.5 1.75h5.5l3.5 3.5v9h-9zM9 1.75v3.5h3.5",
  folder: "M1.75 3h4.5l1.5 2h6.5v8H1.75z",
  image: "M2 3h12v10H2zM2 11l4-4 3 3 2-2 3 3",
  info: "M8 1.75a6.25 6.25 0 100 12.5 6.25 6.25 0 000-12.5zM8 7.5V11M8 5v.1",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 015 0v2",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  options: "M2 5h12M2 11h12M5.5 3v4M10.5 9v4",
  swap: "M2.5 5h11M11 2.5L13.5 5 11 7.5M13.5 11h-11M5 8.5L2.5 11 5 13.5",
  unfold: "M5 5.5l3-3 3 3M5 10.5l3 3 3-3",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
