import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon.js";

interface StateProps {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}

/** Stands in for content that is absent or cannot be shown, and says why. */
export function State({ icon, title, children }: StateProps) {
  return (
    <div class="state">
      <Icon name={icon} />
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Loading({ children }: { children: ComponentChildren }) {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      <p>{children}</p>
    </div>
  );
}
