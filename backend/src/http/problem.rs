//! Every refusal and failure, as an RFC 9457 problem.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::engine::{self, Busy, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("the request cannot be read: {0}")]
    Unreadable(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Foreign(String),
    #[error("there is nothing at this address")]
    NotFound,
    #[error("there is no such link; its address may be cut short, or it was deleted")]
    NoLink,
    #[error("there is no such export; there are markdown, html, script and lit")]
    NoFormat,
    #[error("this address does not take this method")]
    WrongMethod,
    #[error("the server could not do the work: {}", engine::publish(.0))]
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Problem {
    fn from(cause: anyhow::Error) -> Self {
        cause.downcast().map_or_else(Self::Failed, Self::Refused)
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Self {
        Self::Unreadable(rejection.body_text())
    }
}

#[derive(Serialize, utoipa::ToSchema)]
#[schema(as = Problem)]
pub struct Body {
    title: &'static str,
    status: u16,
    /// The cause.
    detail: String,
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Unreadable(_) => StatusCode::BAD_REQUEST,
            Self::Refused(Refusal::TooLarge { .. }) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Refused(Refusal::Invalid(_)) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Refused(Refusal::Busy(Busy { is_own: true, .. })) => {
                StatusCode::TOO_MANY_REQUESTS
            }
            Self::Foreign(_) => StatusCode::FORBIDDEN,
            Self::NotFound | Self::NoLink | Self::NoFormat => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Refused(Refusal::Busy(_)) | Self::Failed(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        let retry_after = match &self {
            Self::Refused(Refusal::Busy(busy)) => {
                let seconds = busy.retry_after.as_millis().div_ceil(1000).max(1);
                Some([(header::RETRY_AFTER, seconds.to_string())])
            }
            _ => None,
        };
        let body = Body {
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: self.to_string(),
        };
        (
            status,
            retry_after,
            [(header::CONTENT_TYPE, "application/problem+json")],
            Json(body),
        )
            .into_response()
    }
}
