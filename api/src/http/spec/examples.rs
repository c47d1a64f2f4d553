//! Examples of requests and answers, which `tests/sdk` plays against the server to keep them true.

use std::collections::BTreeMap;

use serde_json::Value;

use super::entries_mut;

/// For each operation's id, its `request` and its answers by status.
type Examples = BTreeMap<String, BTreeMap<String, Value>>;

pub(super) fn add(document: &mut Value) -> serde_json::Result<()> {
    let mut examples: Examples = serde_json::from_str(include_str!("examples.json"))?;
    let operations = entries_mut(&mut document["paths"]).flat_map(|(_, item)| entries_mut(item));
    for (_, operation) in operations {
        let own = operation["operationId"].as_str().and_then(|id| examples.remove(id));
        for (part, example) in own.unwrap_or_default() {
            let body = match part.as_str() {
                "request" => &mut operation["requestBody"],
                status => &mut operation["responses"][status],
            };
            if let Some((_, media)) = entries_mut(&mut body["content"]).next() {
                media["example"] = example;
            }
        }
    }
    Ok(())
}
