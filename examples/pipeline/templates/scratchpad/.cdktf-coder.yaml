# yaml-language-server: $schema=../../node_modules/cdktf-coder/cdktf-coder.schema.json
#
# This template's own decisions. The file is never uploaded, so editing it builds nothing.

# A version goes live once it has started with every option that people use, and has been updated to.
test:
  cover: in-use

# How the scheduled workflow moves workspaces. Those that are running wait until they have stopped.
rollout:
  waves: [1, 10%, 100%]

# When a review finds a loss that is meant, paste the `accept` lines that it gives below.
