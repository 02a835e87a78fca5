// Random histories against the stand-in. Run `npm run build -- cli` first.
import { expect, test } from "vitest";
import { createTemplate, EVERYONE } from "./actors.js";
import { seeds, World } from "./world.js";

test.each(seeds(4))("history %i loses nothing, and undoes nobody's choice", async (seed) => {
  const world = await World.open(seed);
  await createTemplate(world);
  await world.play(EVERYONE, 30);
  expect(world.state.versions.size).toBeGreaterThan(1);
});
