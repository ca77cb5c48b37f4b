//! Every refusal and failure, as an RFC 9457 problem.

use axum::extract::rejection::QueryRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;

use super::pace::TooSlow;
use crate::engine::{self, Busy, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("the request cannot be read: {0}")]
    Unreadable(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Foreign(String),
    #[error("this server is private; send its access token as `Authorization: Bearer TOKEN`")]
    NoToken,
    #[error("that is not this server's access token")]
    WrongToken,
    #[error(transparent)]
    TooSlow(#[from] TooSlow),
    #[error("there is nothing at this address")]
    NotFound,
    #[error("{0}")]
    Missing(String),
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

/// In the extensions of a refusal for load.
#[derive(Clone)]
pub struct Pause {
    pub cause: String,
    pub seconds: u32,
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
            Self::NoToken | Self::WrongToken => StatusCode::UNAUTHORIZED,
            Self::TooSlow(_) => StatusCode::REQUEST_TIMEOUT,
            Self::Foreign(_) => StatusCode::FORBIDDEN,
            Self::NotFound | Self::Missing(_) | Self::NoLink | Self::NoFormat => {
                StatusCode::NOT_FOUND
            }
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Refused(Refusal::Busy(_)) | Self::Failed(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        let pause = match &self {
            Self::Refused(Refusal::Busy(busy)) => Some(Pause {
                cause: busy.cause.clone(),
                seconds: busy.seconds(),
            }),
            _ => None,
        };
        let retry_after =
            (pause.as_ref()).map(|it| [(header::RETRY_AFTER, it.seconds.to_string())]);
        let body = Body {
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: self.to_string(),
        };
        (
            status,
            retry_after,
            pause.map(Extension),
            [(header::CONTENT_TYPE, "application/problem+json")],
            Json(body),
        )
            .into_response()
    }
}
