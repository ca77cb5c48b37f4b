//! What a client asks to have compiled, in either of its two forms.

use std::collections::BTreeMap;

use axum::extract::{FromRequest, Query, Request};
use axum::http::header;
use offload::limits;
use offload::request::SourceFile;
use serde::Deserialize;
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use crate::http::body::{JsonBody, read_body};
use crate::http::explorer::filters::{Chosen, Switches};
use crate::http::explorer::{is_asked, quoted, unsupported};
use crate::http::problem::Problem;

pub struct Order {
    pub source: String,
    pub flags: String,
    pub files: Vec<SourceFile>,
    pub filters: Chosen,
    pub skips_listing: bool,
    /// A sentence for each thing asked that we do not have.
    pub unsupported: Vec<String>,
}

/// Other members, such as `lang` and `bypassCache`, are ignored.
#[derive(Deserialize, ToSchema)]
#[schema(as = ExplorerRequest)]
pub struct JsonOrder {
    source: String,
    options: Option<Options>,
    /// Headers.
    files: Option<Vec<File>>,
}

#[derive(Default, Deserialize, ToSchema)]
#[schema(as = ExplorerOptions)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    user_arguments: Option<String>,
    #[schema(value_type = Option<BTreeMap<String, Option<bool>>>)]
    filters: Option<Switches>,
    /// `skipAsm` is honoured.
    #[schema(value_type = Option<Object>)]
    compiler_options: Option<BTreeMap<String, Value>>,
    /// Refused unless empty.
    tools: Value,
    /// Refused unless empty.
    libraries: Value,
}

#[derive(Deserialize, ToSchema)]
#[schema(as = ExplorerFile)]
struct File {
    filename: String,
    contents: String,
}

/// For a body that is not JSON.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
pub struct TextOptions {
    /// The flags.
    options: Option<String>,
    /// Names with commas between them, in place of the default filters.
    filters: Option<String>,
    add_filters: Option<String>,
    remove_filters: Option<String>,
    /// `true` leaves the listing out.
    skip_asm: Option<String>,
}

impl Order {
    /// curl calls any body a form, so whatever is not said to be JSON is a source.
    pub async fn read(request: Request) -> Result<Self, Problem> {
        let media_type = request.headers().get(header::CONTENT_TYPE);
        let media_type = media_type.and_then(|it| it.to_str().ok()?.split(';').next());
        let mut order = if media_type.is_some_and(|it| it.trim().eq_ignore_ascii_case(JSON)) {
            Self::from_json(JsonBody::from_request(request, &()).await?.0)
        } else {
            let options = Query::try_from_uri(request.uri());
            let source = read_body(request.into_body(), limits::BODY_BYTES).await?;
            let source = String::from_utf8(source).map_err(|cause| {
                Problem::Unreadable(format!("the source is not UTF-8: {cause}"))
            })?;
            Self::from_text(source, options?.0)
        };
        let of_filters = order.filters.unsupported().map(String::from);
        order.unsupported.extend(of_filters);
        order.unsupported.sort_unstable();
        order.unsupported.dedup();
        Ok(order)
    }

    fn from_json(json: JsonOrder) -> Self {
        let options = json.options.unwrap_or_default();
        let further = options.compiler_options.unwrap_or_default();
        let asked = further.iter().filter(|(_, value)| is_asked(value));
        let causes = asked.filter_map(|(name, _)| unsupported_option(name));
        let mut causes = Vec::from_iter(causes.take(8));
        causes.extend(is_asked(&options.tools).then(|| unsupported::TOOLS.into()));
        causes.extend(is_asked(&options.libraries).then(|| unsupported::LIBRARIES.into()));
        let header = |file: File| SourceFile {
            name: file.filename,
            source: file.contents,
            flags: String::new(),
            link: None,
        };
        Self {
            source: json.source,
            flags: options.user_arguments.unwrap_or_default(),
            files: json.files.into_iter().flatten().map(header).collect(),
            filters: Chosen::from_switches(options.filters.as_ref()),
            skips_listing: further.get("skipAsm").is_some_and(is_asked),
            unsupported: causes,
        }
    }

    fn from_text(source: String, options: TextOptions) -> Self {
        let lists = [options.filters, options.add_filters, options.remove_filters];
        let [exactly, added, removed] = lists.map(Option::unwrap_or_default);
        Self {
            source,
            flags: options.options.unwrap_or_default(),
            files: Vec::new(),
            filters: Chosen::from_lists(&exactly, &added, &removed),
            skips_listing: options.skip_asm.as_deref() == Some("true"),
            unsupported: Vec::new(),
        }
    }
}

const JSON: &str = "application/json";

fn unsupported_option(name: &str) -> Option<String> {
    match name {
        "executorRequest" => Some(unsupported::EXECUTION.into()),
        "overrides" => Some(unsupported::OVERRIDES.into()),
        _ if name.starts_with("produce") => Some(format!(
            "The option {} is not supported: the page and /api/v1/compile have further views.",
            quoted(name)
        )),
        _ => None,
    }
}
