//! Which workspace is moved to the active version when, and why not.
