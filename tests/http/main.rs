//! Black-box tests: each starts the real binary on a fresh database, and every answer is checked
//! against the OpenAPI document.
//!
//! Tests that need PostgreSQL are ignored unless asked for; `tests/postgres run` provides one.
//! With `KHARMAN_TEST_STORE=postgres` the others use it too.
#![cfg(test)]
#![cfg(unix)]

mod activity;
mod analytics;
mod apps;
mod audit;
mod audit_log;
mod bad_input;
mod blocks;
mod bots;
mod bulk;
mod changes;
mod clocks;
mod cluster;
mod conventions;
mod copies;
mod decisions;
mod defaults;
mod download;
mod durability;
mod editions;
mod engine;
mod forks;
mod fuzz;
mod ledger;
mod limits;
mod listings;
mod lookahead;
mod moderation;
mod operators;
mod outages;
mod outside;
mod parameters;
mod play;
mod players;
mod postgres;
mod process;
mod proxied_audits;
mod races;
mod ratings;
mod reasons;
mod released;
mod rematches;
mod repairs;
mod restoring;
mod reviews;
mod seating;
mod secrecy;
mod seeks;
mod sharing;
mod signing;
mod simulate;
mod soak;
mod sqlite;
mod streams;
mod support;
mod tokens;
mod tournament_audits;
mod tournament_exports;
mod tournaments;
mod verify;
mod webhooks;
mod words;
