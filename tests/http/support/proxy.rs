//! What can stand between a node and PostgreSQL: a network that fails, and a pooler.

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::thread;

use parking_lot::{Mutex, RwLock};
use tempfile::TempDir;

use super::{Database, eventually};

/// Passes connections on to a database until told otherwise.
pub(crate) struct Proxy {
    /// The database, as reached through the proxy.
    pub(crate) database: Arc<Database>,
    network: Arc<Network>,
}

#[derive(Default)]
struct Network {
    pipes: Mutex<Vec<Arc<Pipe>>>,
    /// Locked for writing while nothing may pass.
    flow: RwLock<()>,
}

struct Pipe {
    ends: [TcpStream; 2],
    is_silent: AtomicBool,
}

impl Proxy {
    pub(crate) fn to(database: &Database) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (server, own) = (database.address().to_owned(), listener.local_addr().unwrap());
        let database = Database::at(&database.url.replace(&server, &own.to_string()));
        let network = Arc::<Network>::default();
        let while_alive = Arc::downgrade(&network);
        thread::spawn(move || accept(&listener, &server, &while_alive));
        Self { database, network }
    }

    /// From now on the open connections carry nothing, not even their end. New ones work.
    pub(crate) fn silence(&self) {
        self.network.pipes.lock().iter().for_each(|pipe| pipe.is_silent.store(true, SeqCst));
    }

    /// Breaks every open connection.
    pub(crate) fn cut(&self) {
        self.network.pipes.lock().drain(..).for_each(|pipe| pipe.close());
    }

    /// Holds all traffic back until the guard is dropped.
    pub(crate) fn freeze(&self) -> impl Drop {
        self.network.flow.write()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.cut();
    }
}

fn accept(listener: &TcpListener, server: &str, network: &Weak<Network>) {
    for client in listener.incoming().flatten() {
        let Some(network) = network.upgrade() else { return };
        let Ok(server) = TcpStream::connect(server) else { continue };
        let pipe = Arc::new(Pipe { ends: [client, server], is_silent: false.into() });
        network.pipes.lock().push(Arc::clone(&pipe));
        for from in [0, 1] {
            let (pipe, network) = (Arc::clone(&pipe), Arc::clone(&network));
            thread::spawn(move || pipe.carry(from, &network));
        }
    }
}

impl Pipe {
    fn carry(&self, from: usize, network: &Network) {
        let (mut from, mut to) = (&self.ends[from], &self.ends[1 - from]);
        to.set_nodelay(true).ok();
        let mut buffer = [0; 8192];
        loop {
            let length = from.read(&mut buffer).unwrap_or(0);
            drop(network.flow.read());
            if self.is_silent.load(SeqCst) {
                return;
            }
            if length == 0 || to.write_all(&buffer[..length]).is_err() {
                network.pipes.lock().retain(|other| !std::ptr::eq(&raw const **other, self));
                return self.close();
            }
        }
    }

    fn close(&self) {
        for end in &self.ends {
            end.shutdown(Shutdown::Both).ok();
        }
    }
}

/// A `pgbouncer` with its stock settings, which pool by session.
pub(crate) struct Pooler {
    /// The database, as reached through the pooler.
    pub(crate) database: Arc<Database>,
    process: Child,
    _dir: TempDir,
}

impl Pooler {
    pub(crate) fn to(database: &Database) -> Self {
        let dir = TempDir::new().unwrap();
        let own = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let (host, port) = database.address().split_once(':').unwrap();
        // It refuses to run as root.
        let user = if rustix::process::getuid().is_root() { "user = nobody" } else { "" };
        let settings = format!(
            "[databases]\n* = host={host} port={port} user=kharman\n[pgbouncer]\n{user}\n\
             listen_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n",
            own.port(),
        );
        let file = dir.path().join("pgbouncer.ini");
        fs::write(&file, settings).unwrap();
        let mut command = Command::new("pgbouncer");
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
        let process = command.arg(file).stderr(Stdio::null()).spawn().expect("install pgbouncer");
        let url = database.url.replace(database.address(), &own.to_string());
        let pooler = Self { database: Database::at(&url), process, _dir: dir };
        eventually("the pooler listens", || TcpStream::connect(own).is_ok());
        pooler
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
