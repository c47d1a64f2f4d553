//! HTTP requests, whose answers must all agree with the OpenAPI document.

use ureq::http::{self, HeaderMap, Response};
use ureq::{Agent, Body};

use super::server::Address;
use super::{PATIENCE, SPEC, Server, Value, eventually, json, list, text};

/// A stranger, a player or the operator, talking to one node.
#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) id: String,
    pub(crate) token: String,
    headers: Vec<(&'static str, String)>,
    address: Address,
    agent: Agent,
}

impl Client {
    pub(super) fn new(server: &Server) -> Self {
        let config = Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_recv_response(Some(PATIENCE))
            .timeout_recv_body(Some(PATIENCE));
        let (address, agent) = (server.address.clone(), config.build().into());
        Self { id: String::new(), token: String::new(), headers: Vec::new(), address, agent }
    }

    pub(crate) fn bearing(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.with("authorization", &format!("Bearer {token}")) }
    }

    /// The same caller, sending this header too.
    pub(crate) fn with(&self, header: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| *other != header);
        client.headers.push((header, value.to_owned()));
        client
    }

    /// The same caller, giving up on a request after `limit`.
    pub(crate) fn impatient(&self, limit: std::time::Duration) -> Self {
        let config = Agent::config_builder().proxy(None).http_status_as_error(false);
        Self { agent: config.timeout_global(Some(limit)).build().into(), ..self.clone() }
    }

    /// The same caller, talking to another node.
    pub(crate) fn at(&self, server: &Server) -> Self {
        Self { address: server.address.clone(), ..self.clone() }
    }

    pub(crate) fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "")
    }

    pub(crate) fn post(&self, path: &str, body: &Value) -> Answer {
        self.send("POST", path, body.to_string())
    }

    /// Asks, as only the operator may, that a player be suspended or reinstated.
    pub(crate) fn suspend(&self, player: &Self, suspended: bool) -> Answer {
        let request = json!({"suspended": suspended});
        self.send("PATCH", &format!("/v1/players/{}", player.id), request.to_string())
    }

    /// Makes another `full` token, with which it then revokes this one.
    pub(crate) fn replace_token(&self) -> Self {
        let made =
            self.post("/v1/players/me/tokens", &json!({"name": "Next", "scope": "full"})).is(201);
        let new = self.bearing(text(&made["token"]));
        let old = format!("/v1/players/me/tokens/{}", text(&made["made_by"]));
        assert_eq!(new.send("DELETE", &old, "").status, 204);
        new
    }

    /// The `items` of a list.
    #[track_caller]
    pub(crate) fn items(&self, path: &str) -> Vec<Value> {
        list(&self.get(path).is(200)["items"]).to_vec()
    }

    pub(crate) fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Answer {
        let answer = self.attempt(method, path, body.as_ref());
        answer.unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// Sends a request to a server that may be down.
    pub(crate) fn attempt(
        &self,
        method: &str,
        path: &str,
        body: &[u8],
    ) -> Result<Answer, ureq::Error> {
        let (head, mut body) = self.open(method, path, body)?.into_parts();
        let text = String::from_utf8_lossy(&body.with_config().read_to_vec()?).into_owned();
        let answer = Answer { status: head.status.as_u16(), headers: head.headers, text };
        SPEC.check(method, path, &answer);
        Ok(answer)
    }

    pub(crate) fn open(
        &self,
        method: &str,
        path: &str,
        body: &[u8],
    ) -> Result<Response<Body>, ureq::Error> {
        let address = self.address.lock().clone().ok_or(ureq::Error::ConnectionFailed)?;
        let mut request = http::Request::builder().method(method);
        request = request.uri(format!("http://{address}{path}"));
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        if !["POST", "PATCH", "PUT"].contains(&method) {
            return self.agent.run(request.body(())?);
        }
        if !body.is_empty() && self.headers.iter().all(|(name, _)| *name != "content-type") {
            request = request.header("content-type", "application/json");
        }
        self.agent.run(request.body(body)?)
    }
}

/// Sends a request to the nodes in turn until one of them answers for itself.
pub(crate) fn insist(nodes: &[Client], method: &str, path: &str, body: &str) -> Answer {
    let (mut nodes, mut answer) = (nodes.iter().cycle(), None);
    eventually("a node answers", || {
        answer = nodes.next().unwrap().attempt(method, path, body.as_bytes()).ok();
        answer.as_ref().is_some_and(|it| it.status != 503)
    });
    answer.unwrap()
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) text: String,
    headers: HeaderMap,
}

impl Answer {
    /// A header's value, or nothing.
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The JSON of an answer that must have this status.
    #[track_caller]
    pub(crate) fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.json()
    }

    /// The problem of an answer that must have this status and code.
    #[track_caller]
    pub(crate) fn refused(&self, status: u16, code: &str) -> Value {
        let problem = self.is(status);
        assert_eq!(problem["code"], code, "{problem}");
        problem
    }

    /// Requires an `invalid_request` that blames `field`.
    #[track_caller]
    pub(crate) fn blames(&self, field: &str) {
        assert_eq!(self.refused(422, "invalid_request")["field"], field, "{}", self.text);
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    pub(crate) fn lines(&self) -> Vec<Value> {
        self.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
