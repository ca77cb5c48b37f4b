//! What is sent to make a link, and what a link answers.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::report::{Disassembly, Report};
use crate::request::CompileRequest;
use crate::scene::{Frozen, Layout, Scene, ToolchainIdentity};

/// A compile request, and optionally the rest of a scene. It has no place for results.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct LinkRequest {
    #[serde(flatten)]
    pub request: CompileRequest,
    /// For columns with other flags, another toolchain or a pinned source. A column's `request`
    /// counts these from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<CompileRequest>,
    #[serde(default)]
    pub layout: Layout,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep: Option<Keep>,
}

/// Takes results from an earlier link instead of compiling, as its toolchain may be gone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Keep {
    pub link: String,
    /// Which requests, from 0. One whose input that link does not have is compiled after all.
    pub requests: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct NewLink {
    pub id: String,
    pub url: String,
    /// Whether `url` names this machine, and so works on no other.
    pub local: bool,
    /// Who can read it, in words.
    pub readers: String,
    /// Where the link falls short of what was asked.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = FrozenLink))]
pub struct Link {
    pub id: String,
    /// The day in UTC, as YYYY-MM-DD.
    pub created: String,
    pub request: CompileRequest,
    pub report: Report,
    pub further: Vec<Answered>,
    pub layout: Layout,
    pub toolchains: Vec<ToolchainIdentity>,
    /// The text of the bundle entry that the layout points at.
    pub entry: Option<Disassembly>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Answered {
    pub request: CompileRequest,
    pub report: Report,
}

impl LinkRequest {
    /// `None` for a scene without a request.
    pub fn new(scene: Scene, keep: Option<Keep>) -> Option<Self> {
        let mut requests = scene.requests.into_iter();
        Some(Self {
            request: requests.next()?,
            further: requests.collect(),
            layout: scene.layout,
            keep,
        })
    }

    pub fn into_parts(self) -> (Scene, Option<Keep>) {
        let scene = Scene {
            requests: [self.request].into_iter().chain(self.further).collect(),
            layout: self.layout,
        };
        (scene, self.keep)
    }
}

impl From<Link> for Frozen {
    fn from(link: Link) -> Self {
        let further = link.further.into_iter().map(|it| (it.request, it.report));
        let (requests, reports) = [(link.request, link.report)]
            .into_iter()
            .chain(further)
            .unzip();
        Self {
            scene: Scene {
                requests,
                layout: link.layout,
            },
            reports,
            toolchains: link.toolchains,
        }
    }
}

/// Whether a host's name or address, without a port, leads to the machine that it is used on.
pub fn is_loopback(host: &str) -> bool {
    let name = host.trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost")
        || name.parse::<IpAddr>().is_ok_and(|it| it.is_loopback())
}

/// Who can read a link, by whether its address is a loopback one.
pub fn readers(local: bool) -> &'static str {
    if local {
        "This address works only on this machine, where anyone who has it can read your files, \
         flags and results. To show them to someone else, send an export."
    } else {
        "Anyone who has the address and can reach this server can read your files, flags and \
         results, and so can the server's operator. It is listed nowhere and cannot be guessed. \
         Only the operator can delete it."
    }
}
