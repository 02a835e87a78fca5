//! What became of a template's versions, which Coder does not record.

pub mod drift;
pub mod lineage;
pub mod published;
pub mod retention;
pub mod state;
