//! Accepts connections, times them out, and sees them to their end.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use rustix::net::SendFlags;
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutWriter;

use super::metrics::Metrics;
use super::pace::Paced;
use super::seats::{Seat, Seats};
use super::site::Site;

/// For a request's line and headers.
const HEAD_BYTES: usize = 128 << 10;
/// After a failure to accept, which would otherwise repeat at once.
const PAUSE: Duration = Duration::from_millis(100);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

pub struct Connections {
    pub router: Router,
    pub site: Arc<Site>,
    pub seats: Arc<Seats>,
    pub metrics: Arc<Metrics>,
    pub timeout: Duration,
}

impl Connections {
    /// Accepts until `stop`, and returns the connections that are open then.
    pub async fn accept(&self, listener: TcpListener, stop: impl Future) -> GracefulShutdown {
        let (open, mut stop) = (GracefulShutdown::new(), pin!(stop));
        let mut warned = None::<Instant>;
        let mut warn = |cause: &str| {
            if warned.is_none_or(|then| then.elapsed() > BETWEEN_WARNINGS) {
                warned = Some(Instant::now());
                tracing::warn!(cause, "Connections are not accepted.");
            }
        };
        for number in 0.. {
            let accepted = tokio::select! {
                _ = &mut stop => break,
                accepted = listener.accept() => accepted,
            };
            let (stream, peer) = match accepted {
                Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
                Err(cause) => {
                    warn(&cause.to_string());
                    tokio::time::sleep(PAUSE).await;
                    continue;
                }
            };
            if let Some(seat) = self.seats.take(peer, self.site.proxies.has(peer)) {
                self.serve(stream, peer, number, seat, &open);
            } else {
                warn(&format!("{peer} has its share of --connections"));
                self.metrics.refused_connections.inc();
                turn_away(&stream);
            }
        }
        open
    }

    fn serve(
        &self,
        stream: TcpStream,
        peer: IpAddr,
        number: u64,
        seat: Seat,
        open: &GracefulShutdown,
    ) {
        // Otherwise each streamed event waits for the last one's acknowledgement.
        drop(stream.set_nodelay(true));
        let (site, timeout) = (self.site.clone(), self.timeout);
        let router = TowerToHyperService::new(self.router.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            let (visit, client) = site.identify(peer, number, request.headers());
            request.extensions_mut().insert(visit);
            request.extensions_mut().insert(client);
            router.call(request.map(|body| Paced::new(body, timeout)))
        });
        // Reads have no timeout of their own: a client is silent while its compile runs.
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(timeout));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            // It runs between requests too.
            .header_read_timeout(timeout)
            .max_buf_size(HEAD_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        let connection = open.watch(connection);
        tokio::spawn(async move {
            // However it ends, there is nobody to tell.
            drop(connection.await);
            drop(seat);
        });
    }
}

/// Answers without reading, which would take a seat.
fn turn_away(stream: &TcpStream) {
    const BODY: &str = r#"{"title":"Service Unavailable","status":503,"detail":"the server has too many connections, in all or from your address"}"#;
    let answer = format!(
        "HTTP/1.1 503 Service Unavailable\r\nretry-after: 5\r\nconnection: close\r\n\
         content-type: application/problem+json\r\ncontent-length: {}\r\n\r\n{BODY}",
        BODY.len()
    );
    let _ = rustix::net::send(stream, answer.as_bytes(), SendFlags::NOSIGNAL);
}
