//! The bulk export's filters, as flags.

use std::num::NonZeroU16;

use clap::Args;
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::{Day, Timestamp};

#[derive(Args)]
#[command(next_help_heading = "Filters")]
pub(super) struct Filters {
    /// Only matches of this game
    #[arg(long, value_name = "ID")]
    game: Option<GameId>,
    /// Only matches under this edition of the rules
    #[arg(long, value_name = "N")]
    rules_version: Option<NonZeroU16>,
    /// Only matches in which this player held a seat
    #[arg(long, value_name = "ID")]
    player: Option<PlayerId>,
    /// Only matches that were created as rated, or with false only the others
    #[arg(long, value_name = "BOOL")]
    rated: Option<bool>,
    /// Only matches that finished then or later: a date in UTC, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = since)]
    since: Option<Timestamp>,
    /// Only matches that finished then or earlier; a date counts to its end
    #[arg(long, value_name = "TIME", value_parser = until)]
    until: Option<Timestamp>,
}

impl Filters {
    /// The same text for the same filters, however they were spelt.
    pub(super) fn query(&self) -> String {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|it| it.to_string())
        }
        let pairs = [
            ("rules_version", text(self.rules_version).or_else(|| text(Some("all")))),
            ("game", text(self.game)),
            ("player", text(self.player)),
            ("rated", text(self.rated)),
            ("since", text(self.since)),
            ("until", text(self.until)),
        ];
        // None of these values has a character that a query must escape.
        let given =
            pairs.into_iter().filter_map(|(name, value)| Some(format!("{name}={}", value?)));
        given.collect::<Vec<_>>().join("&")
    }
}

const NO_TIME: &str = "expected a date such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z";

fn since(text: &str) -> Result<Timestamp, &'static str> {
    Timestamp::not_before(&with_time(text, "00:00:00")).map_err(|_| NO_TIME)
}

fn until(text: &str) -> Result<Timestamp, &'static str> {
    Timestamp::not_after(&with_time(text, "23:59:59.999")).map_err(|_| NO_TIME)
}

fn with_time(text: &str, time: &str) -> String {
    text.parse::<Day>().map_or_else(|_| text.to_owned(), |day| format!("{day}T{time}Z"))
}
