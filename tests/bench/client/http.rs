//! Just enough HTTP/1.1, on one connection that is kept alive.

use std::fmt::Display;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, anyhow, bail, ensure};
use httparse::Status::Complete;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

use crate::random;

/// Connects from one of loopback's many addresses.
pub(crate) async fn dial(from: Ipv4Addr, to: SocketAddr) -> Result<TcpStream> {
    let socket = TcpSocket::new_v4()?;
    socket.bind((from, 0).into())?;
    socket.connect(to).await.context("cannot connect")
}

#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub(crate) status: u16,
    /// None if the body comes in chunks.
    pub(crate) length: Option<usize>,
}

pub(crate) struct Connection {
    socket: TcpStream,
    request: Vec<u8>,
    received: Vec<u8>,
    /// How much of `received` has been used.
    used: usize,
    is_next_keyed: bool,
}

/// Every answer but a success is an error.
impl Connection {
    pub(crate) async fn open(address: SocketAddr) -> Result<Self> {
        Self::over(TcpStream::connect(address).await.context("cannot connect")?)
    }

    pub(crate) fn over(socket: TcpStream) -> Result<Self> {
        socket.set_nodelay(true)?;
        Ok(Self {
            socket,
            request: Vec::new(),
            received: Vec::new(),
            used: 0,
            is_next_keyed: false,
        })
    }

    /// Gives the next request a random UUID as its `Idempotency-Key`.
    pub(crate) fn key_next_request(&mut self) {
        self.is_next_keyed = true;
    }

    pub(crate) async fn get(&mut self, path: impl Display, token: Option<&str>) -> Result<&str> {
        let head = self.ask("GET", path, token, "").await?;
        self.body(head).await
    }

    pub(crate) async fn post(
        &mut self,
        path: impl Display,
        token: Option<&str>,
        json: &str,
    ) -> Result<&str> {
        let head = self.ask("POST", path, token, json).await?;
        self.body(head).await
    }

    /// The answer to a request that was only [sent](Self::send).
    pub(crate) async fn answer(&mut self) -> Result<&str> {
        let head = self.success().await?;
        self.body(head).await
    }

    /// Asks for an answer that comes in chunks.
    pub(crate) async fn follow(&mut self, path: impl Display, token: Option<&str>) -> Result<()> {
        let head = self.ask("GET", path, token, "").await?;
        ensure!(head.length.is_none(), "the answer is not streamed");
        Ok(())
    }

    /// The next chunk, or none at the end. Kharman never cuts one inside a frame or a line.
    pub(crate) async fn chunk(&mut self) -> Result<Option<&str>> {
        let size = loop {
            let head = httparse::parse_chunk_size(&self.received[self.used..]);
            if let Complete((length, size)) = head.map_err(|error| anyhow!("{error}"))? {
                self.used += length;
                break usize::try_from(size)?;
            }
            self.receive().await?;
        };
        Ok(self.take(size + "\r\n".len()).await?.get(..size).filter(|it| !it.is_empty()))
    }

    /// Copies a streamed answer, and counts its lines.
    pub(crate) async fn download(&mut self, path: &str, to: &mut impl Write) -> Result<usize> {
        self.follow(path, None).await?;
        let mut lines = 0;
        while let Some(chunk) = self.chunk().await? {
            lines += chunk.lines().count();
            to.write_all(chunk.as_bytes())?;
        }
        Ok(lines)
    }

    /// Sends a request, and reads the answer's head.
    pub(crate) async fn ask(
        &mut self,
        method: &str,
        path: impl Display,
        token: Option<&str>,
        json: &str,
    ) -> Result<Head> {
        self.send(method, &path, token, json).await?;
        self.success().await.with_context(|| format!("{method} {path} {json:.300}"))
    }

    pub(crate) async fn send(
        &mut self,
        method: &str,
        path: impl Display,
        token: Option<&str>,
        json: &str,
    ) -> Result<()> {
        let request = &mut self.request;
        request.clear();
        write!(request, "{method} {path} HTTP/1.1\r\nhost: localhost\r\n")?;
        if let Some(token) = token {
            write!(request, "authorization: Bearer {token}\r\n")?;
        }
        if std::mem::take(&mut self.is_next_keyed) {
            let mut uuid = [0; 36];
            hex::encode_to_slice(random::bytes::<18>(), &mut uuid)?;
            for place in [8, 13, 18, 23] {
                uuid[place] = b'-';
            }
            write!(request, "idempotency-key: {}\r\n", str::from_utf8(&uuid)?)?;
        }
        if let length @ 1.. = json.len() {
            write!(request, "content-type: application/json\r\ncontent-length: {length}\r\n")?;
        }
        write!(request, "\r\n{json}")?;
        Ok(self.socket.write_all(request).await?)
    }

    pub(crate) async fn body(&mut self, head: Head) -> Result<&str> {
        self.take(head.length.context("the answer has no length")?).await
    }

    async fn success(&mut self) -> Result<Head> {
        let head = self.head().await.context("there was no answer")?;
        if !(200..300).contains(&head.status) {
            let problem = self.take(head.length.unwrap_or_default()).await?;
            bail!("the answer was {} {problem}", head.status);
        }
        Ok(head)
    }

    async fn head(&mut self) -> Result<Head> {
        loop {
            let mut headers = [httparse::EMPTY_HEADER; 24];
            let mut head = httparse::Response::new(&mut headers);
            if let Complete(size) = head.parse(&self.received[self.used..])? {
                self.used += size;
                let mut headers = head.headers.iter();
                let length = headers.find(|it| it.name.eq_ignore_ascii_case("content-length"));
                let length = length.and_then(|it| str::from_utf8(it.value).ok()?.parse().ok());
                let status = head.code.unwrap_or_default();
                return Ok(Head { status, length: length.or((status == 204).then_some(0)) });
            }
            self.receive().await?;
        }
    }

    async fn take(&mut self, length: usize) -> Result<&str> {
        while self.received.len() - self.used < length {
            self.receive().await?;
        }
        self.used += length;
        Ok(str::from_utf8(&self.received[self.used - length..self.used])?)
    }

    async fn receive(&mut self) -> Result<()> {
        self.received.drain(..std::mem::take(&mut self.used));
        self.received.reserve(8192);
        ensure!(self.socket.read_buf(&mut self.received).await? > 0, "the server hung up");
        Ok(())
    }
}
