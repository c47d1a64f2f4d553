//! Apps, and a receiver for their webhooks.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use super::{Client, Database, SPEC, Server, Value, eventually, json, kharman, text};

impl Server {
    /// A node whose webhooks may reach the receivers of the tests.
    pub(crate) fn for_webhooks(database: &Arc<Database>) -> Self {
        Self::by(kharman(&["serve", "--webhook-allow", "127.0.0.1"]), database)
    }

    pub(crate) fn app(&self, name: &str) -> Client {
        let made = self.operator().post("/v1/apps", &json!({"name": name})).is(201);
        let mut app = self.stranger().bearing(text(&made["token"]));
        text(&made["id"]).clone_into(&mut app.id);
        app
    }
}

impl Client {
    /// Makes a user of this app, and acts as them.
    pub(crate) fn user(&self, id: &str) -> Self {
        let name = json!({"name": "User"}).to_string();
        let made = self.send("PUT", &format!("/v1/apps/me/users/{id}"), name).is(200);
        let mut user = self.with("kharman-user", id);
        text(&made["id"]).clone_into(&mut user.id);
        user
    }

    /// The place in the activity that is now.
    pub(crate) fn cursor(&self) -> String {
        text(&self.get("/v1/activity").is(200)["cursor"]).to_owned()
    }

    /// All the activity after `cursor`, read with further `parameters`.
    pub(crate) fn activity(&self, cursor: &str, parameters: &str) -> Vec<Value> {
        let (mut items, mut page) = (Vec::new(), json!({"cursor": cursor, "has_more": true}));
        while page["has_more"] == true {
            page = self
                .get(&format!("/v1/activity?cursor={}{parameters}", text(&page["cursor"])))
                .is(200);
            items.append(page["items"].as_array_mut().unwrap());
        }
        items
    }
}

/// A request that a [`Receiver`] was sent.
#[derive(Debug, Clone)]
pub(crate) struct Delivery {
    pub(crate) headers: HashMap<String, String>,
    pub(crate) body: String,
    pub(crate) item: Value,
    pub(crate) was_accepted: bool,
}

/// Gives the status of the answer to an item, and any header lines after it.
type Policy = Box<dyn FnMut(&Value) -> String + Send>;

/// Takes webhooks on loopback.
#[derive(Clone)]
pub(crate) struct Receiver {
    pub(crate) url: String,
    state: Arc<Mutex<(Policy, Vec<Delivery>)>>,
}

impl Receiver {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let accept_all: Policy = Box::new(|_| "200 OK".to_owned());
        let receiver = Self { url, state: Arc::new(Mutex::new((accept_all, Vec::new()))) };
        let shared = receiver.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (receiver, mut socket) = (shared.clone(), BufReader::new(socket));
                thread::spawn(move || while receiver.answer(&mut socket).is_some() {});
            }
        });
        receiver
    }

    pub(crate) fn answer_with(&self, policy: impl FnMut(&Value) -> String + Send + 'static) {
        self.state.lock().0 = Box::new(policy);
    }

    /// Creates a webhook of `app` that leads here, and gives its path and its secret.
    pub(crate) fn subscribe(&self, app: &Client) -> (String, String) {
        let made = app.post("/v1/apps/me/webhooks", &json!({"url": self.url})).is(201);
        (format!("/v1/apps/me/webhooks/{}", text(&made["id"])), text(&made["secret"]).to_owned())
    }

    pub(crate) fn deliveries(&self) -> Vec<Delivery> {
        self.state.lock().1.clone()
    }

    /// The items that were accepted, without repeats, once there are `count` of them.
    #[track_caller]
    pub(crate) fn await_items(&self, count: usize) -> Vec<Value> {
        let mut items = Vec::new();
        eventually("the items are delivered", || {
            for Delivery { item, was_accepted, .. } in self.deliveries() {
                if was_accepted && !items.contains(&item) {
                    SPEC.check_named("ActivityItem", &item);
                    items.push(item);
                }
            }
            items.len() >= count
        });
        items
    }

    fn answer(&self, socket: &mut BufReader<TcpStream>) -> Option<()> {
        let lines = socket.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let header =
            |line: String| line.split_once(": ").map(|(name, it)| (name.into(), it.into()));
        let headers: HashMap<String, String> = lines.filter_map(header).collect();
        let mut body = vec![0; headers.get("content-length")?.parse().ok()?];
        socket.read_exact(&mut body).ok()?;
        let (item, body) = (serde_json::from_slice(&body).ok()?, String::from_utf8(body).ok()?);
        let (policy, deliveries) = &mut *self.state.lock();
        let status = policy(&item);
        deliveries.push(Delivery { headers, body, item, was_accepted: status.starts_with('2') });
        let answer = format!("HTTP/1.1 {status}\r\ncontent-length: 6\r\n\r\nsecret");
        socket.get_mut().write_all(answer.as_bytes()).ok()
    }
}
