//! One streamed compile on a connection of its own, as a page or a program sends it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::Value;

/// Dropping it abandons the request.
pub struct Exchange {
    connection: BufReader<TcpStream>,
    /// What has come of the next line.
    line: Vec<u8>,
    is_past_headers: bool,
    pub status: Option<u16>,
    pub retry_after: Option<u64>,
}

pub enum Heard {
    /// An event, or a refusal's problem.
    Json(Value),
    Nothing,
    End,
}

impl Exchange {
    pub fn send(url: &str, headers: &[(&str, &str)], request: &Value) -> Self {
        let (address, body) = (&url["http://".len()..], request.to_string());
        let headers = headers.iter().map(|(name, it)| format!("{name}: {it}\r\n"));
        // In HTTP/1.0 the answer is not cut into chunks.
        let text = format!(
            "POST /api/v1/compile/stream HTTP/1.0\r\nhost: {address}\r\n{}content-length: {}\r\n\r\n{body}",
            headers.collect::<String>(),
            body.len()
        );
        let mut connection = TcpStream::connect(address).unwrap();
        connection.write_all(text.as_bytes()).unwrap();
        Self {
            connection: BufReader::new(connection),
            line: Vec::new(),
            is_past_headers: false,
            status: None,
            retry_after: None,
        }
    }

    pub fn listen(&mut self, until: Instant) -> Heard {
        loop {
            let left = until.saturating_duration_since(Instant::now());
            if left.is_zero() {
                return Heard::Nothing;
            }
            let socket = self.connection.get_ref();
            socket.set_read_timeout(Some(left)).unwrap();
            match self.connection.read_until(b'\n', &mut self.line) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => return Heard::Nothing,
                Err(_) | Ok(0) => return Heard::End,
                Ok(_) => {}
            }
            let line = String::from_utf8(std::mem::take(&mut self.line)).unwrap();
            if self.is_past_headers {
                return Heard::Json(serde_json::from_str(&line).unwrap());
            }
            match line.trim().split(' ').collect::<Vec<_>>()[..] {
                ["HTTP/1.0", status, ..] => self.status = status.parse().ok(),
                ["retry-after:", seconds] => self.retry_after = seconds.parse().ok(),
                [""] => self.is_past_headers = true,
                _ => {}
            }
        }
    }
}
