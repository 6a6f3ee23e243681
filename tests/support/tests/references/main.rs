//! The references that other tests trust, held to what is known without them.

mod evaluator;
mod players;
