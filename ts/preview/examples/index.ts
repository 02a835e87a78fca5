import { broken, docker, dockerNext } from "./templates.js";

export interface Example {
  id: string;
  title: string;
  description: string;
  /** One to look at, or two to compare. */
  sources: { label: string; files: Record<string, string>; executable: string[] }[];
}

const first = { label: "docker-workspace", files: docker, executable: ["scripts/*.sh"] };

export const EXAMPLES: Example[] = [
  {
    id: "docker",
    title: "A Docker workspace",
    description: "Files, a README, parameters and a masked secret.",
    sources: [first],
  },
  {
    id: "change",
    title: "A change to review",
    description: "Whether it publishes, and whom it would hurt.",
    sources: [first, { label: "docker-workspace-next", files: dockerNext, executable: ["scripts/*"] }],
  },
  {
    id: "problems",
    title: "A template with mistakes",
    description: "Each problem leads to its line.",
    sources: [{ label: "needs-work", files: broken, executable: [] }],
  },
];
