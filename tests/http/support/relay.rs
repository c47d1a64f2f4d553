//! A go-between that answers for a server as a test sees fit.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use parking_lot::Mutex;

use super::{Answer, Server};

pub(crate) struct Relay {
    address: String,
    paths: Arc<Mutex<Vec<String>>>,
    stopping: Arc<AtomicBool>,
}

impl Relay {
    /// Asks `server` for every path, and shows `instead` the answer. If that gives bytes, they are
    /// sent in its place.
    pub(crate) fn to(
        server: &Server,
        mut instead: impl FnMut(&str, &Answer) -> Option<Vec<u8>> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let relay = Self { address, paths: Arc::default(), stopping: Arc::default() };
        let (client, paths, stopping) =
            (server.stranger(), relay.paths.clone(), relay.stopping.clone());
        thread::spawn(move || {
            for mut socket in listener.incoming().flatten().take_while(|_| !stopping.load(SeqCst)) {
                let lines = BufReader::new(&socket).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else {
                    continue;
                };
                paths.lock().push(path.to_owned());
                let answer = client.get(path);
                let honest = || Self::answer(answer.status, "", &answer.text);
                socket.write_all(&instead(path, &answer).unwrap_or_else(honest)).ok();
            }
        });
        relay
    }

    /// A whole HTTP answer. Each of `headers` ends its own line.
    pub(crate) fn answer(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
        let length = body.as_ref().len();
        let head = format!("HTTP/1.1 {status} \r\n{headers}Content-Length: {length}\r\n");
        [head.as_bytes(), b"Connection: close\r\n\r\n", body.as_ref()].concat()
    }

    pub(crate) fn address(&self) -> String {
        self.address.clone()
    }

    /// What has been asked for since the last call.
    pub(crate) fn take_paths(&self) -> Vec<String> {
        std::mem::take(&mut self.paths.lock())
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.stopping.store(true, SeqCst);
        TcpStream::connect(&self.address).ok();
    }
}
