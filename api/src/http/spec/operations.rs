//! What operations have in common, said once.

use serde_json::{Value, json};

use super::schemas::reference;
use super::{entries, entries_mut};
use crate::http::problem::Code;

/// Adds to each operation the problems and headers that follow from its shape.
pub(super) fn complete(document: &mut Value) {
    for (path, item) in entries_mut(&mut document["paths"]) {
        for (method, operation) in entries_mut(item) {
            let is_api = path.starts_with("/v1/");
            if is_api {
                add_problems(path, operation);
            }
            let is_json = operation["responses"]["200"]["content"]["application/json"].is_object();
            let is_file = operation["tags"][0] == "site" && path != "/docs";
            if method == "get"
                && (is_file || (is_api && is_json) || path == "/v1/ledger/checkpoint")
            {
                add_revalidation(operation);
            }
            // Generated clients demand any token that is optional, so only those that use one offer it.
            if operation["security"].is_null() {
                let has_viewer =
                    path.starts_with("/v1/matches") || path.starts_with("/v1/activity");
                operation["security"] =
                    if has_viewer { json!([{}, {"bearer": []}]) } else { json!([]) };
            }
            let is_a_players = operation["tags"][0] != "apps" && operation["security"] != json!([]);
            if is_a_players {
                let about = "With an app's token: its id for the user as whom it acts.";
                add_header(operation, "Kharman-User", about);
            }
            for (status, response) in entries_mut(&mut operation["responses"]) {
                describe(status, response);
            }
        }
    }
    list_codes(document);
    list_asset_types(document);
}

fn list_asset_types(document: &mut Value) {
    let types = ["text/css", "text/html", "text/javascript", "image/svg+xml"];
    document["paths"]["/assets/{path}"]["get"]["responses"]["200"]["content"] =
        types.into_iter().map(|it| (it, json!({"schema": {"type": "string"}}))).collect();
}

fn list_codes(document: &mut Value) {
    let codes = Code::ALL.iter().map(|it| format!("- {} {}", it.status().as_str(), it.explained()));
    let introduction = "A stable name. Later versions may add to these:\n".to_owned();
    document["components"]["schemas"]["Problem"]["properties"]["code"]["description"] =
        [introduction].into_iter().chain(codes).collect::<Vec<_>>().join("\n").into();
}

fn add_problems(path: &str, operation: &mut Value) {
    let parameters = || operation["parameters"].as_array().into_iter().flatten();
    let has_body = operation["requestBody"].is_object();
    let has_key = parameters().any(|it| it["name"] == "Idempotency-Key");
    let needs_token = operation["security"].is_array();
    let applies = |code: &&Code| match code {
        Code::RateLimited | Code::Unauthorized | Code::InvalidRequest | Code::Unavailable => true,
        Code::PayloadTooLarge
        | Code::RequestTimeout
        | Code::UnsupportedMediaType
        | Code::MalformedJson => has_body,
        Code::IdempotencyKeyReused => has_key,
        Code::NotFound => path.contains('{'),
        Code::NotYourSeat => needs_token && path.starts_with("/v1/matches/{id}"),
        Code::Forbidden => needs_token,
        _ => false,
    };
    let codes: Vec<_> = Code::ALL.iter().filter(applies).collect();
    for code in &codes {
        let alike = codes.iter().filter(|other| other.status() == code.status());
        let meanings: Vec<_> = alike.map(|it| it.explained()).collect();
        let response = &mut operation["responses"][code.status().as_str()];
        if response.is_null() {
            *response = json!({"description": meanings.join(" ")});
        }
    }
}

fn add_revalidation(operation: &mut Value) {
    let etag = header("Covers the body as sent.", "string");
    operation["responses"]["200"]["headers"]["ETag"] = etag.clone();
    operation["responses"]["304"] =
        json!({"description": "The body has not changed.", "headers": {"ETag": etag}});
    add_header(operation, "If-None-Match", "The `ETag` of an answer that you hold.");
}

fn add_header(operation: &mut Value, name: &str, description: &str) {
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    parameters.push(json!({
        "name": name,
        "in": "header",
        "description": description,
        "required": false,
        "schema": {"type": "string"},
    }));
    operation["parameters"] = parameters.into();
}

fn describe(status: &str, response: &mut Value) {
    if status >= "400" && entries(&response["content"]).next().is_none() {
        response["content"] = json!({"application/problem+json": {"schema": reference("Problem")}});
    }
    response["headers"]["X-Request-Id"] =
        header("Names this request in the server's log.", "string");
    let (name, header) = match status {
        "201" => ("Location", header("The path of what was created.", "string")),
        "401" => ("WWW-Authenticate", header("Always `Bearer`.", "string")),
        "202" | "429" | "503" => ("Retry-After", header("The seconds to wait.", "integer")),
        "308" => ("Location", header("Where to go instead.", "string")),
        _ => return,
    };
    response["headers"][name] = header;
}

fn header(description: &str, kind: &str) -> Value {
    json!({"description": description, "required": true, "schema": {"type": kind}})
}
