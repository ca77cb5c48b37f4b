//! Parts that several places of the page share.

mod buttons;
mod chooser;
mod lazy;
mod lines;
mod rows;
mod run;
mod words;

pub use buttons::{Button, CopyButton, Segments, Toggle};
pub use chooser::{Choice, Chooser, matches};
pub use lazy::{Loaded, lazy, wasm_split};
pub use lines::{Lines, Text};
pub use rows::Rows;
pub use run::{Problem, Problems, RunLog, problems};
pub use words::{bytes, count, grouped, language_name, mode_name};
