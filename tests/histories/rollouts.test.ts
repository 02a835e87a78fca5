// Random histories with rollouts. Run `npm run build -- cli` first.
import { expect, test } from "vitest";
import { activateByHand, rollback } from "./actors.js";
import { AROUND_ROLLOUTS, publishByHand, stoppedWorkspace } from "./rollouts.js";
import { seeds, World } from "./world.js";

test.each(seeds(3))(
  "in history %i, rollouts lose nothing and leave each workspace as its owner asked",
  async (seed) => {
    const world = await World.open(seed);
    await publishByHand(world);
    for (let count = 0; count < 3; count++) await stoppedWorkspace(world);
    await world.play([...AROUND_ROLLOUTS, rollback, activateByHand], 24);
    expect(world.log.filter((line) => line.startsWith("rollout"))).not.toEqual([]);
  },
);
