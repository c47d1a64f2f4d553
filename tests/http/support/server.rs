//! The real binary, serving on a free port.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::{Client, Database, PATIENCE, json, kharman, text};

const OPERATOR: &str = "the-token-of-the-operator-of-the-tests";

/// Where a server is now, if it is up. Its clients share this, and so follow it through restarts.
pub(super) type Address = Arc<Mutex<Option<String>>>;

pub(crate) struct Server {
    pub(crate) database: Arc<Database>,
    pub(super) address: Address,
    command: Command,
    process: Option<Child>,
    log: NamedTempFile,
}

impl Server {
    pub(crate) fn start() -> Self {
        Self::on(&Database::fresh())
    }

    /// Two nodes if the suite is run on PostgreSQL, and else the one that SQLite allows.
    pub(crate) fn nodes() -> Vec<Self> {
        let database = Database::fresh();
        (0..if database.is_sqlite() { 1 } else { 2 }).map(|_| Self::on(&database)).collect()
    }

    /// Two nodes on one fresh PostgreSQL database.
    pub(crate) fn pair() -> [Self; 2] {
        let database = Database::postgres();
        [Self::on(&database), Self::on(&database)]
    }

    pub(crate) fn on(database: &Arc<Database>) -> Self {
        Self::by(kharman(&["serve"]), database)
    }

    /// Serves through `command`, whose flags override the settings given here.
    pub(crate) fn by(mut command: Command, database: &Arc<Database>) -> Self {
        let log = tempfile::Builder::new().append(true).tempfile().unwrap();
        command.stdout(Stdio::piped()).stderr(log.as_file().try_clone().unwrap()).envs([
            ("KHARMAN_LISTEN", "127.0.0.1:0"),
            ("KHARMAN_DATABASE_URL", &database.url),
            ("KHARMAN_OPERATOR_TOKEN", OPERATOR),
            ("KHARMAN_RATE_LIMIT", "0"),
            ("KHARMAN_LOG", "debug"),
        ]);
        let database = Arc::clone(database);
        let mut server =
            Self { database, address: Address::default(), command, process: None, log };
        server.restart();
        server
    }

    /// Kills the process if it runs, and starts another.
    pub(crate) fn restart(&mut self) {
        self.kill();
        let process = self.process.insert(self.command.spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("Kharman is serving on http://");
        let address = address.unwrap_or_else(|| panic!("no server: {}", self.log()));
        *self.address.lock() = Some(address.to_owned());
    }

    /// Ends the process as `kill -9` does.
    pub(crate) fn kill(&mut self) {
        self.signal(Signal::KILL);
    }

    /// Asks the process to stop, and waits for it.
    pub(crate) fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::TERM).unwrap()
    }

    /// Freezes the process until the guard is dropped.
    pub(crate) fn pause(&self) -> impl Drop + use<> {
        struct Pause(Pid);
        impl Drop for Pause {
            fn drop(&mut self) {
                kill_process(self.0, Signal::CONT).ok();
            }
        }
        let pid = Pid::from_child(self.process.as_ref().unwrap());
        kill_process(pid, Signal::STOP).unwrap();
        Pause(pid)
    }

    fn signal(&mut self, signal: Signal) -> Option<ExitStatus> {
        // Forgotten first, because another test's server may get the port next.
        self.address.lock().take();
        let mut process = self.process.take()?;
        kill_process(Pid::from_child(&process), signal).unwrap();
        process.wait().ok()
    }

    pub(crate) fn address(&self) -> String {
        self.address.lock().clone().unwrap()
    }

    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned()
    }

    pub(crate) fn stranger(&self) -> Client {
        Client::new(self)
    }

    pub(crate) fn operator(&self) -> Client {
        self.stranger().bearing(OPERATOR)
    }

    pub(crate) fn player(&self, name: &str) -> Client {
        let made = self.stranger().post("/v1/players", &json!({"name": name})).is(201);
        let mut player = self.stranger().bearing(text(&made["token"]));
        text(&made["id"]).clone_into(&mut player.id);
        player
    }

    /// The value of a metric that has no labels.
    pub(crate) fn metric(&self, name: &str) -> u64 {
        let metrics = self.stranger().get("/metrics").text;
        let value = metrics.lines().find_map(|it| it.strip_prefix(&format!("kharman_{name} ")));
        value.unwrap_or_else(|| panic!("no {name} in {metrics}")).parse().unwrap()
    }

    /// Opens a connection and sends these very bytes.
    pub(crate) fn dial(&self, request: &str) -> TcpStream {
        let mut socket = TcpStream::connect(self.address()).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.write_all(request.as_bytes()).unwrap();
        socket
    }

    /// Sends these very bytes, and reads until the server closes the connection.
    pub(crate) fn raw(&self, request: &str) -> String {
        let mut answer = Vec::new();
        self.dial(request).read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            let alarms = log.lines().filter(|it| !it.contains("INFO") && !it.contains("DEBUG"));
            alarms.take(10).for_each(|line| eprintln!("{line}"));
        }
    }
}
