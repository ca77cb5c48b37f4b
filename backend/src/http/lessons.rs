//! The routes of examples and lessons.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::{Extension, Json};
use offload::examples::EXAMPLES;
use offload::lesson::{Evidence, Lesson, Step, Summary};
use offload::request::CompileRequest;
use offload::scene::Scene;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::body::JsonBody;
use super::off_thread;
use super::problem::{self, Problem};
use crate::engine::{Engine, Refusal};
use crate::lessons::{self, Checks, Mistake, Script, Shelf};

type Place<T> = Result<Path<T>, PathRejection>;

pub fn routes(shelf: Shelf) -> OpenApiRouter<Arc<Engine>> {
    OpenApiRouter::new()
        .routes(routes!(example))
        .routes(routes!(list))
        .routes(routes!(lesson))
        .routes(routes!(evidence))
        .routes(routes!(binary))
        .layer(Extension(Arc::new(shelf)))
}

/// One example of the page's menu
#[utoipa::path(get, path = "/api/v1/examples/{id}", params(("id" = String, Path)), responses(
    (status = OK, description = "Its request, without architectures", body = CompileRequest),
    (status = "default", description = "A refusal", body = problem::Body, content_type = "application/problem+json"),
))]
async fn example(id: Place<String>) -> Result<Json<CompileRequest>, Problem> {
    let id = at(id)?;
    let example = EXAMPLES.iter().find(|example| example.id == id);
    Ok(Json(example.ok_or(Problem::NotFound)?.request(Vec::new())))
}

/// The lessons
#[utoipa::path(get, path = "/api/v1/lessons", operation_id = "lessons", responses(
    (status = OK, description = "The teachers' first", body = Vec<Summary>),
    (status = "default", description = "A failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn list(Extension(shelf): Extension<Arc<Shelf>>) -> Result<Json<Vec<Summary>>, Problem> {
    let summaries = off_thread(move || {
        let summaries = shelf.books()?.into_iter().map(|book| {
            let (title, about) = match book.read() {
                Ok(script) => (script.lesson.title, script.about),
                Err(mistake) => (book.file.clone(), located(&book.file, mistake)),
            };
            let id = book.id;
            Summary { id, title, about }
        });
        Ok(summaries.collect())
    });
    Ok(Json(summaries.await?))
}

/// One lesson
#[utoipa::path(get, path = "/api/v1/lessons/{id}", params(("id" = String, Path)), responses(
    (status = OK, description = "Its text as HTML, and what each step shows", body = Lesson),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn lesson(
    State(engine): State<Arc<Engine>>,
    Extension(shelf): Extension<Arc<Shelf>>,
    id: Place<String>,
) -> Result<Json<Lesson>, Problem> {
    let mut lesson = script(shelf, at(id)?).await?.lesson;
    let installed = engine.toolchains().await?;
    for step in &mut lesson.steps {
        let missing = |stage| lessons::missing(stage, &installed);
        step.missing = missing(&step.before).or(missing(&step.after));
    }
    Ok(Json(lesson))
}

/// Where a scene's results bear out the answer of a step, counted from 1
#[utoipa::path(post, path = "/api/v1/lessons/{id}/{step}/evidence", params(("id" = String, Path), ("step" = usize, Path)), request_body = Scene, responses(
    (status = OK, description = "One for each check", body = Vec<Evidence>),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn evidence(
    State(engine): State<Arc<Engine>>,
    Extension(shelf): Extension<Arc<Shelf>>,
    place: Place<(String, usize)>,
    JsonBody(scene): JsonBody<Scene>,
) -> Result<Json<Vec<Evidence>>, Problem> {
    let (_, checks) = step(shelf, at(place)?).await?;
    let (outcomes, _) = lessons::examine(&engine, &scene, &checks.after).await?;
    Ok(Json(outcomes.into_iter().map(|it| it.evidence).collect()))
}

/// The file that a step opens `before` or `after` its change
#[utoipa::path(get, path = "/api/v1/lessons/{id}/{step}/binary/{when}", params(("id" = String, Path), ("step" = usize, Path), ("when" = String, Path)), responses(
    (status = OK, description = "As the toolchain builds it", body = String, content_type = "application/octet-stream"),
    (status = "default", description = "A refusal or a failure", body = problem::Body, content_type = "application/problem+json"),
))]
async fn binary(
    State(engine): State<Arc<Engine>>,
    Extension(shelf): Extension<Arc<Shelf>>,
    place: Place<(String, usize, String)>,
) -> Result<Vec<u8>, Problem> {
    let (id, number, when) = at(place)?;
    let (step, _) = step(shelf, (id, number)).await?;
    let stage = match when.as_str() {
        "before" => step.before,
        "after" => step.after,
        _ => return Err(Problem::NotFound),
    };
    (lessons::binary(&engine, &stage).await?).ok_or(Problem::NotFound)
}

fn at<T>(place: Place<T>) -> Result<T, Problem> {
    Ok(place.map_err(|_| Problem::NotFound)?.0)
}

/// Readers are not told the server's folders.
fn located(file: &str, Mistake { line, cause }: Mistake) -> String {
    format!("{file}:{line}: {cause}")
}

async fn script(shelf: Arc<Shelf>, id: String) -> Result<Script, Problem> {
    off_thread(move || {
        let books = shelf.books()?;
        let book = books.iter().find(|book| book.id == id.to_lowercase());
        let book = book.ok_or(Problem::NotFound)?;
        let refusal = |mistake| Refusal::Invalid(located(&book.file, mistake)).into();
        book.read().map_err(refusal)
    })
    .await
}

async fn step(shelf: Arc<Shelf>, (id, number): (String, usize)) -> Result<(Step, Checks), Problem> {
    let script = script(shelf, id).await?;
    let mut steps = script.lesson.steps.into_iter().zip(script.checks);
    let step = number.checked_sub(1).and_then(|index| steps.nth(index));
    step.ok_or(Problem::NotFound)
}
