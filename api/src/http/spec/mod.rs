//! The OpenAPI document, gathered from the routes and then put in the shape that generators need.

mod downgrade;
mod examples;
mod operations;
mod schemas;
mod sequences;

use std::sync::{LazyLock, OnceLock};

use actix_web::App;

use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::{problem, routes};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Kharman",
        description = include_str!("description.md"),
        license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0"),
    ),
    servers((url = "/", description = "The server that gave you this document.")),
    tags(
        (name = "games", description = "The games, their cards and their rules."),
        (name = "players", description = "Players and their tokens."),
        (name = "matches", description = "Creating, playing and following matches."),
        (name = "seeks", description = "Finding opponents."),
        (name = "tournaments", description = "Round robins and Swiss events."),
        (name = "apps", description = "Services with users of their own, the activity, and webhooks."),
        (name = "audit", description = "Signed exports, and checking them."),
        (name = "analytics", description = "The bulk export, statistics and ratings."),
        (name = "operations", description = "Probes and metrics."),
        (name = "site", description = "Pages for people."),
    ),
    components(schemas(problem::Document)),
)]
struct Outline;

pub(crate) struct Spec {
    pub(crate) json: String,
    json_3_0: OnceLock<serde_json::Result<String>>,
}

impl Spec {
    /// Made on first use, because that takes more memory than an idle server otherwise needs.
    pub(crate) fn get() -> Result<&'static Self, &'static serde_json::Error> {
        static SPEC: LazyLock<serde_json::Result<Spec>> = LazyLock::new(Spec::build);
        SPEC.as_ref()
    }

    fn build() -> serde_json::Result<Self> {
        let app = App::new().into_utoipa_app().openapi(Outline::openapi());
        let mut document =
            serde_json::to_value(app.configure(routes::describe).split_for_parts().1)?;
        document["components"]["securitySchemes"] = json!({"bearer": {
            "type": "http",
            "scheme": "bearer",
            "description": "A player's token, an app's, or the operator's.",
        }});
        operations::complete(&mut document);
        sequences::describe_items(&mut document);
        schemas::reshape(&mut document);
        examples::add(&mut document)?;
        Ok(Self { json: print(&document)?, json_3_0: OnceLock::new() })
    }

    /// The same document for tools that read only OpenAPI 3.0.
    pub(crate) fn json_3_0(&self) -> Result<&str, &serde_json::Error> {
        let derive = || {
            let mut document = serde_json::from_str(&self.json)?;
            downgrade::to_3_0(&mut document);
            print(&document)
        };
        self.json_3_0.get_or_init(derive).as_deref()
    }
}

fn print(document: &Value) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(document)? + "\n")
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn entries_mut(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
