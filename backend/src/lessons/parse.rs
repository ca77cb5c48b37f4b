//! The order of a lesson's blocks: a title, an introduction, and steps that each have a question,
//! a change and an answer.

use offload::lesson::{Lesson, Prediction, Step};

use super::markdown::{self, Block, Orders};
use super::setup::{Setup, Sources};
use super::{CHECKS, Check, Checks, Mistake, STEPS, Script, TEXT_BYTES, tidy};

/// `sources` gives the text of a file beside the lesson, or says why not.
pub fn parse(text: &str, sources: Sources) -> Result<Script, Mistake> {
    if text.len() > TEXT_BYTES {
        let cause = format!("the lesson is over the limit of {TEXT_BYTES} bytes");
        return Err(Mistake::at(1, cause));
    }
    let blocks = markdown::blocks(&tidy(text))?;
    let mut parts = blocks.chunk_by(|_, next| !matches!(next.1, Block::Step(_)));
    let Some([(_, Block::Title(title)), introduction @ ..]) = parts.next() else {
        return Err(Mistake::at(1, "a lesson starts with its title: `# Title`"));
    };
    let mut script = Script {
        lesson: Lesson {
            title: title.clone(),
            introduction_html: String::new(),
            steps: Vec::new(),
        },
        about: String::new(),
        checks: Vec::new(),
    };
    let mut setup = Setup::new(sources);
    for (line, block) in introduction {
        match block {
            Block::Prose { html, plain } => {
                if script.about.is_empty() {
                    script.about.clone_from(plain);
                }
                script.lesson.introduction_html += html;
            }
            Block::Orders(Orders::Setup, orders) => setup.follow(orders)?,
            _ => return Err(Mistake::at(*line, "this belongs under a step: `## Title`")),
        }
    }
    for part in parts {
        let [(line, Block::Step(title)), blocks @ ..] = part else {
            continue;
        };
        if script.checks.len() == STEPS {
            let cause = format!("the lesson is over the limit of {STEPS} steps");
            return Err(Mistake::at(*line, cause));
        }
        let (step, checks) = step(*line, title, blocks, &mut setup)?;
        script.lesson.steps.push(step);
        script.checks.push(checks);
    }
    if script.checks.is_empty() {
        return Err(Mistake::at(1, "a lesson needs a step: `## Title`"));
    }
    Ok(script)
}

fn step(
    line: usize,
    title: &str,
    blocks: &[(usize, Block)],
    setup: &mut Setup,
) -> Result<(Step, Checks), Mistake> {
    let change = blocks.iter().enumerate().find_map(|(at, it)| match it {
        (line, Block::Orders(Orders::Change, orders)) => Some((at, *line, orders)),
        _ => None,
    });
    let (at, change_line, orders) = change.ok_or(Mistake::at(
        line,
        "a step needs a `change` block between its question and its answer",
    ))?;
    let question = Half::read(&blocks[..at], Some(setup))?;
    let before = setup.stage(line)?;
    let button = setup.change(change_line, orders)?;
    let after = setup.stage(change_line)?;
    let answer = Half::read(&blocks[at + 1..], None)?;

    if question.checks.len() + answer.checks.len() > CHECKS {
        let cause = format!("the step is over the limit of {CHECKS} checks");
        return Err(Mistake::at(line, cause));
    }
    for (half, stage) in [(&question, &before), (&answer, &after)] {
        half.checks.iter().try_for_each(|it| it.fits(stage))?;
    }
    let step = Step {
        title: title.into(),
        question_html: question.html,
        options: question.options,
        button,
        answer_html: answer.html,
        before,
        after,
        missing: None,
    };
    let checks = Checks {
        line,
        before: question.checks,
        after: answer.checks,
    };
    Ok((step, checks))
}

/// A step's question or its answer.
#[derive(Default)]
struct Half {
    html: String,
    options: Vec<Prediction>,
    checks: Vec<Check>,
}

impl Half {
    /// Only the question has the `setup`.
    fn read(blocks: &[(usize, Block)], mut setup: Option<&mut Setup>) -> Result<Self, Mistake> {
        let mut half = Self::default();
        for (line, block) in blocks {
            let mistake = |cause| Err(Mistake::at(*line, cause));
            match (block, &mut setup) {
                (Block::Prose { html, .. }, _) => half.html += html,
                (Block::Orders(Orders::Check, lines), _) => {
                    for (line, text) in lines {
                        half.checks.push(Check::parse(*line, text)?);
                    }
                }
                (Block::Orders(Orders::Setup, orders), Some(setup)) => setup.follow(orders)?,
                (Block::Options(options), Some(_)) => {
                    if !half.options.is_empty() {
                        return mistake("a step has one list of predictions");
                    } else if options.iter().filter(|it| it.right).count() != 1 {
                        return mistake("exactly one prediction must be marked `[x]`");
                    }
                    half.options.clone_from(options);
                }
                (Block::Orders(Orders::Setup, _) | Block::Options(_), None) => {
                    return mistake("this belongs before the step's `change` block");
                }
                (Block::Orders(Orders::Change, _), _) => {
                    return mistake("a step has one `change` block; start another with `## Title`");
                }
                (Block::Title(_) | Block::Step(_), _) => {
                    return mistake("a lesson has one title; a step starts with `## `");
                }
            }
        }
        Ok(half)
    }
}
