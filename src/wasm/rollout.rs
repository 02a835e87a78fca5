//! Rollouts, and the state of a fleet.
