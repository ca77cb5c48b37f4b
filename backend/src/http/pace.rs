//! A request's body, which must keep coming.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::BoxError;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use offload::limits::ENTRY_BYTES;
use tokio::runtime::Handle;
use tokio::time::{Instant, Sleep, sleep};

/// A client may be as slow as 1 kB a second for as long as it likes.
const TIME_FOR_A_BYTE: Duration = Duration::from_millis(1);

#[derive(Debug, thiserror::Error)]
#[error("the request's body stopped coming, or came slower than 1 kB a second")]
pub struct TooSlow;

pub struct Paced {
    /// Until it ends or fails.
    upload: Option<Upload>,
}

struct Upload {
    body: Incoming,
    timeout: Duration,
    /// Set when the body is first waited for, which most never are.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Paced {
    pub fn new(body: Incoming, timeout: Duration) -> Self {
        let upload = (!body.is_end_stream()).then_some(Upload {
            body,
            timeout,
            deadline: None,
        });
        Self { upload }
    }
}

impl Upload {
    fn poll(&mut self, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let timeout = self.timeout;
        let Poll::Ready(frame) = Pin::new(&mut self.body).poll_frame(context) else {
            let deadline = self
                .deadline
                .get_or_insert_with(|| Box::pin(sleep(timeout)));
            ready!(deadline.as_mut().poll(context));
            return Poll::Ready(Some(Err(TooSlow.into())));
        };
        if let (Some(Ok(frame)), Some(deadline)) = (&frame, &mut self.deadline) {
            let earned = deadline.deadline() + TIME_FOR_A_BYTE * length(frame) as u32;
            deadline
                .as_mut()
                .reset(earned.min(Instant::now() + timeout));
        }
        Poll::Ready(frame.map(|frame| frame.map_err(Into::into)))
    }

    async fn discard(mut self) {
        let mut discarded = 0;
        while discarded <= ENTRY_BYTES
            && let Some(Ok(frame)) = poll_fn(|context| self.poll(context)).await
        {
            discarded += length(&frame);
        }
    }
}

fn length(frame: &Frame<Bytes>) -> usize {
    frame.data_ref().map_or(0, Bytes::len)
}

impl Body for Paced {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Some(upload) = &mut self.upload else {
            return Poll::Ready(None);
        };
        let frame = ready!(upload.poll(context));
        if !matches!(frame, Some(Ok(_))) {
            self.upload = None;
        }
        Poll::Ready(frame)
    }

    fn size_hint(&self) -> SizeHint {
        let upload = self.upload.as_ref();
        upload.map_or(SizeHint::with_exact(0), |it| it.body.size_hint())
    }
}

/// A client that is cut off while it sends sees a broken connection, and not why it was refused.
impl Drop for Paced {
    fn drop(&mut self) {
        if let Some(upload) = self.upload.take()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(upload.discard());
        }
    }
}
