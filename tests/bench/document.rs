//! What a build offers, from its OpenAPI document.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use tokio::process::Command;

use crate::command::run;

#[derive(Deserialize)]
pub(crate) struct Document {
    paths: BTreeMap<String, BTreeMap<String, Operation>>,
}

#[derive(Deserialize)]
pub(crate) struct Operation {
    #[serde(rename = "operationId")]
    pub(crate) id: String,
    #[serde(default)]
    parameters: Vec<Parameter>,
}

#[derive(Deserialize)]
struct Parameter {
    name: Option<String>,
}

impl Document {
    pub(crate) async fn of(binary: &Path) -> Result<Self> {
        Ok(serde_json::from_str(&run(Command::new(binary).arg("openapi")).await?.output)?)
    }

    pub(crate) fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.paths.values().flat_map(BTreeMap::values)
    }

    /// The operation that serves a request. Of the paths that fit, the most literal one wins.
    pub(crate) fn find(&self, method: &str, target: &str) -> Option<&Operation> {
        let wanted: Vec<_> = target.split('?').next()?.split_terminator('/').collect();
        let fits = |path: &str| {
            let parts = path.split_terminator('/');
            parts.clone().count() == wanted.len()
                && parts.zip(&wanted).all(|(part, own)| part == *own || part.starts_with('{'))
        };
        let (method, paths) = (method.to_lowercase(), self.paths.iter().filter(|it| fits(it.0)));
        let found = paths.filter_map(|(path, methods)| Some((path, methods.get(&method)?)));
        found.min_by_key(|(path, _)| path.matches('{').count()).map(|(_, operation)| operation)
    }
}

impl Operation {
    pub(crate) fn takes(&self, parameter: &str) -> bool {
        self.parameters.iter().any(|it| it.name.as_deref() == Some(parameter))
    }
}
