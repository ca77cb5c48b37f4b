//! Parts that several places of the page share.

mod buttons;
mod change;
mod chooser;
mod dom;
mod lazy;
mod lines;
mod rows;
mod run;
mod save;
mod select;
mod splitter;
mod turns;
mod words;

pub use buttons::{Button, CopyButton, Segments, Toggle, copy};
pub use change::Change;
pub use chooser::{Choice, Chooser, matches};
pub use dom::{elements, focused_element};
pub use lazy::{Loaded, lazy, wasm_split};
pub use lines::{LINE_HEIGHT, Lines, Piece, Text, drawn, pieces};
pub use rows::{Rows, Scroller};
pub use run::{Problem, Problems, RunLog, problems};
pub use save::save;
pub use select::Select;
pub use splitter::{Edge, Splitter};
pub use turns::{Slice, sleep};
pub use words::{bytes, count, grouped, language_name};
