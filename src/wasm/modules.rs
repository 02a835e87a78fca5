//! Remote modules.
