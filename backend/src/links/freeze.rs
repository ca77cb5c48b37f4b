//! Gives a scene its results, from the plain driver or from an earlier link.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::try_join_all;
use offload::report::{Disassembly, Report};
use offload::request::CompileRequest;
use offload::scene::{Frozen, Layout, Panel, Pointer, Scene, ToolchainIdentity};

use super::{Content, layout};
use crate::engine::{Engine, Refusal};

/// A link, and the indices of the requests that are to keep its results.
pub struct Earlier {
    pub content: Content,
    pub requests: Vec<usize>,
}

type Answer = (CompileRequest, Report, Vec<ToolchainIdentity>);

/// Fails with a [`Refusal`] if the scene is at fault. A pointer that hits nothing is dropped.
pub async fn freeze(engine: &Arc<Engine>, scene: Scene) -> Result<Frozen> {
    frozen(engine, scene, None).await
}

pub async fn content(
    engine: &Arc<Engine>,
    scene: Scene,
    earlier: Option<&Earlier>,
) -> Result<Content> {
    let frozen = frozen(engine, scene, earlier).await?;
    let entry = match earlier.filter(|earlier| earlier.requests.contains(&0)) {
        Some(Earlier { content, .. }) if content.frozen.reports[0] == frozen.reports[0] => {
            let same = content.frozen.scene.layout.pointer == frozen.scene.layout.pointer;
            content.entry.clone().filter(|_| same)
        }
        _ => entry(engine, &frozen).await?,
    };
    Ok(Content { frozen, entry })
}

async fn frozen(
    engine: &Arc<Engine>,
    mut scene: Scene,
    earlier: Option<&Earlier>,
) -> Result<Frozen> {
    layout::prepare(&mut scene)?;
    let mut answers = Vec::new();
    for (index, request) in std::mem::take(&mut scene.requests).into_iter().enumerate() {
        let earlier = earlier.filter(|earlier| earlier.requests.contains(&index));
        let kept = earlier
            .and_then(|earlier| kept(&earlier.content.frozen, &request, index, &scene.layout));
        answers.push(async move {
            match kept {
                Some(answer) => Ok(answer),
                None => compile(engine, request).await,
            }
        });
    }
    let mut frozen = Frozen {
        scene,
        reports: Vec::new(),
        toolchains: Vec::new(),
    };
    for (request, report, toolchains) in try_join_all(answers).await? {
        frozen.scene.requests.push(request);
        frozen.reports.push(report);
        for toolchain in toolchains {
            if !frozen.toolchains.contains(&toolchain) {
                frozen.toolchains.push(toolchain);
            }
        }
    }
    layout::settle(&mut frozen)?;
    Ok(frozen)
}

async fn compile(engine: &Arc<Engine>, mut request: CompileRequest) -> Result<Answer> {
    let (report, toolchain) = engine.plain_report(request.clone()).await?;
    // Next year's defaults are others.
    request.toolchain = Some(report.toolchain.clone());
    if request.archs.is_empty() {
        request.archs = report.targets.iter().map(|it| it.arch.clone()).collect();
    }
    Ok((request, report, vec![toolchain]))
}

/// The earlier request comes with its results, so that a link never pairs them with another.
fn kept(
    earlier: &Frozen,
    wanted: &CompileRequest,
    index: usize,
    layout: &Layout,
) -> Option<Answer> {
    let answers = earlier
        .scene
        .requests
        .iter()
        .zip(&earlier.reports)
        .enumerate();
    let fitting = answers.filter(|(_, (request, report))| {
        let has = |arch: &String| report.targets.iter().any(|target| target.arch == *arch);
        let input = CompileRequest {
            archs: request.archs.clone(),
            views: request.views.clone(),
            highlight: request.highlight,
            // Only the first request's build is shown.
            output: if index == 0 {
                wanted.output
            } else {
                request.output
            },
            ..wanted.clone()
        };
        input == **request && wanted.archs.iter().all(has)
    });
    // A baseline can have the same input as the column beside it, and other results.
    let is_pinned = |layout: &Layout, index| {
        layout
            .columns
            .iter()
            .any(|it| it.request == index && it.pinned)
    };
    let differs = |other| is_pinned(&earlier.scene.layout, other) != is_pinned(layout, index);
    let (_, (request, report)) = fitting.min_by_key(|(other, _)| differs(*other))?;
    let toolchains = earlier.toolchains.iter();
    let used = toolchains.filter(|toolchain| toolchain.id == report.toolchain);
    Some((request.clone(), report.clone(), used.cloned().collect()))
}

/// The page shows an entry's text only in the enlarged panel.
async fn entry(engine: &Arc<Engine>, frozen: &Frozen) -> Result<Option<Disassembly>> {
    let layout = &frozen.scene.layout;
    let (Some(Panel::Contents), &Some(Pointer::Entry { bundle, entry })) =
        (layout.panel, &layout.pointer)
    else {
        return Ok(None);
    };
    let (request, report) = (&frozen.scene.requests[0], &frozen.reports[0]);
    let mut places = report.builds.iter().flat_map(|build| {
        let bundles = build.files.iter().map(|file| file.bundles).sum();
        (0..bundles).map(|index| (build.vendor, index))
    });
    let Some((vendor, index)) = places.nth(bundle) else {
        return Ok(None);
    };
    let bytes = engine.plain_entry(request.clone(), vendor, index, entry);
    let Some(bytes) = bytes.await? else {
        return Ok(None);
    };
    let kind = report.bundles[bundle].entries[entry].kind;
    match engine
        .disassemble(Some(&report.toolchain), kind, bytes)
        .await
    {
        // As for a host entry, which has no text.
        Err(cause) if matches!(cause.downcast_ref(), Some(Refusal::Invalid(_))) => Ok(None),
        text => text.map(Some),
    }
}
