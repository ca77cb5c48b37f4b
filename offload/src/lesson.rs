//! Lessons as the server hands them to the page.

use serde::{Deserialize, Serialize};

use crate::request::View;
use crate::scene::{Panel, Pointer, Scene};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LessonSummary))]
pub struct Summary {
    pub id: String,
    pub title: String,
    /// The first paragraph as plain text, or the mistake that keeps the lesson from being read.
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Lesson {
    pub title: String,
    pub introduction_html: String,
    /// At least one.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LessonStep))]
pub struct Step {
    pub title: String,
    pub question_html: String,
    /// The predictions to choose from, if any.
    pub options: Vec<Prediction>,
    /// The label of the button that leads from `before` to `after`.
    pub button: String,
    pub answer_html: String,
    pub before: Stage,
    pub after: Stage,
    /// What this server lacks for the step, and how to get it.
    pub missing: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Prediction {
    pub html: String,
    pub right: bool,
}

/// What the playground shows at one point of a lesson.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LessonStage))]
pub struct Stage {
    /// With one request.
    pub scene: Scene,

    /// The name under which the build's output is opened as a file.
    pub binary: Option<String>,
}

/// What one of a step's checks finds in a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LessonEvidence))]
pub struct Evidence {
    /// What was looked at, such as `sm_80 PTX`.
    pub subject: String,
    pub holds: bool,
    /// What is said of the subject before `text`, such as `has no`.
    pub relation: String,
    /// The line that was found, or else the text that was looked for.
    pub text: String,
    /// What to bring on screen, if anything.
    pub sight: Option<Sight>,
    pub pointer: Option<Pointer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Sight {
    /// An index into the layout's columns, and its listing, or `None` for its log.
    Column(usize, Option<View>),
    Panel(Panel),
}
