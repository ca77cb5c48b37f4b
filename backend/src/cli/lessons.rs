//! `lessons`

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use offload::lesson::Stage;

use super::options::EngineOptions;
use crate::engine::{Engine, Lifetime, Refusal};
use crate::lessons::{self, Check, Mistake, Outcome, Script, Shelf};

/// How many of the lines that a failed check looked through are printed.
const SHOWN_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compile every step, and test what the lessons say of the results
    Check {
        /// A folder of lessons [default: the built-in ones]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        /// Only this lesson
        #[arg(long, value_name = "ID")]
        only: Option<String>,
        #[command(flatten)]
        options: EngineOptions,
    },
}

pub fn run(args: Args, cache: &Path) -> Result<ExitCode> {
    let Action::Check {
        folder,
        only,
        options,
    } = args.action;
    let with_built_in = folder.is_none();
    let shelf = Shelf::new(folder.into_iter().collect(), with_built_in);
    let mut books = shelf.books()?;
    let ids: Vec<_> = books.iter().map(|book| book.id.clone()).collect();
    books.retain(|book| {
        only.as_ref()
            .is_none_or(|id| id.eq_ignore_ascii_case(&book.id))
    });
    ensure!(
        !books.is_empty(),
        "there is no such lesson, only: {}",
        ids.join(", ")
    );

    let engine = options.engine(cache, Lifetime::Command)?;
    let mut all_hold = true;
    for book in books {
        let path = book.path();
        let mistakes = match book.read() {
            Ok(script) => {
                let mistakes = crate::block_on(rehearse(&engine, &script))?;
                let checks = script
                    .checks
                    .iter()
                    .map(|it| it.before.len() + it.after.len());
                let (steps, checks) = (checks.len(), checks.sum::<usize>());
                if mistakes.is_empty() {
                    writeln!(
                        stdout(),
                        "{}: ok; steps: {steps}, checks: {checks}",
                        path.display()
                    )?;
                }
                mistakes
            }
            Err(mistake) => vec![mistake],
        };
        for Mistake { line, cause } in mistakes {
            all_hold = false;
            writeln!(stdout(), "{}:{line}: {cause}", path.display())?;
        }
    }
    Ok(ExitCode::from(u8::from(!all_hold)))
}

async fn rehearse(engine: &Arc<Engine>, script: &Script) -> Result<Vec<Mistake>> {
    let installed = engine.toolchains().await?;
    let (mut mistakes, mut last) = (Vec::new(), None);
    for (step, checks) in script.lesson.steps.iter().zip(&script.checks) {
        let line = checks.line;
        for (stage, checks) in [(&step.before, &checks.before), (&step.after, &checks.after)] {
            if let Some(cause) = lessons::missing(stage, &installed) {
                mistakes.push(Mistake { line, cause });
                break;
            }
            // A step that starts where the last one ended has been through this.
            if last.replace(stage) == Some(stage) && checks.is_empty() {
                continue;
            }
            match faults(engine, stage, checks, line).await {
                Ok(faults) => mistakes.extend(faults),
                Err(cause) => {
                    let cause = cause.downcast::<Refusal>()?.to_string();
                    mistakes.push(Mistake { line, cause });
                }
            }
        }
    }
    Ok(mistakes)
}

async fn faults(
    engine: &Arc<Engine>,
    stage: &Stage,
    checks: &[Check],
    line: usize,
) -> Result<Vec<Mistake>> {
    let (outcomes, report) = lessons::examine(engine, &stage.scene, checks).await?;
    let mut faults = Vec::new();
    for target in report.targets.iter().filter(|it| !it.run.ok) {
        if !checks.iter().any(|check| check.reads_log_of(&target.arch)) {
            let said = indented(target.run.stderr.lines());
            let cause = format!(
                "{} does not compile, and no check reads its log{said}",
                target.arch
            );
            faults.push(Mistake { line, cause });
        }
    }
    if stage.binary.is_some() && lessons::binary(engine, stage).await?.is_none() {
        let cause = "the build writes no file to open as the `binary`".into();
        faults.push(Mistake { line, cause });
    }
    for (check, Outcome { evidence, searched }) in checks.iter().zip(outcomes) {
        if !evidence.holds {
            let (subject, text) = (evidence.subject, evidence.text);
            let found = match evidence.relation.as_str() {
                "" => format!("{subject} has {text}"),
                "has no" => format!(
                    "{subject} has:{}",
                    indented(searched.iter().map(|it| &**it))
                ),
                relation => format!("{subject} {relation} {text}"),
            };
            let cause = format!("`{}` does not hold. {}", check.text, found.trim_end());
            faults.push(Mistake {
                line: check.line,
                cause,
            });
        }
    }
    Ok(faults)
}

fn indented<'a>(mut lines: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines.by_ref().take(SHOWN_LINES) {
        text += &format!("\n    {}", line.replace(char::is_control, " "));
    }
    if let more @ 1.. = lines.count() {
        text += &format!("\n    and {more} more");
    }
    text
}
