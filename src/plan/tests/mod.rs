mod check;
mod histories;
mod push;
mod settings;
mod variables;
mod versions;
mod world;
