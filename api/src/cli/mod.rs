//! The command line.

mod audit;
mod decisions;
mod download;
mod engine;
mod exec;
mod exports;
mod finished;
mod lines;
mod maintain;
mod remote;
mod replay;
mod restore;
mod results;
mod review;
mod serve;
mod simulate;
mod token;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// An event-sourced server for Orchard, Seasons of Rice, Villagers and Keyflower.
///
/// Without a command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the API, its docs and the web table
    Serve(Box<serve::Serve>),
    /// Print the OpenAPI document
    Openapi {
        /// Print it as OpenAPI 3.0, for tools that cannot read 3.1
        #[arg(long)]
        downgrade: bool,
    },
    /// Check exports and receipts offline; exit 0 if valid, 1 if invalid, 2 if unreadable
    Verify(verify::Verify),
    /// Tell an exported match in words
    Replay(replay::Replay),
    /// Show where exported matches were won and lost
    Review(review::Review),
    /// Bring a file of a server's public, finished matches up to date
    Download(download::Download),
    /// Print one NDJSON row for each move of exported matches
    Decisions(decisions::Decisions),
    /// Verify every match of a database or a server; exit 0 if valid, 1 if invalid, 2 if unreadable
    Audit(audit::Audit),
    /// Recreate listings, deadlines, statistics and ratings from the events
    Rebuild(maintain::Rebuild),
    /// Take a damaged match out of the listings and the deadlines; its events stay
    SetAside(maintain::SetAside),
    /// Write a checked backup of a database, also while it is being served
    Backup(maintain::Backup),
    /// Fill an empty database from a backup, as the server or as a rehearsal
    Restore(restore::Restore),
    /// Copy all data into an empty SQLite or PostgreSQL database
    Copy(maintain::Copy),
    /// Print a new `full` token for a player who has lost theirs
    Token(token::Token),
    /// Play bots against each other, with no server
    Simulate(simulate::Simulate),
    /// Answer requests about the rules, one JSON object a line, for bots that search
    Engine,
}

/// How a command that could do its job came out. One that could not exits with 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Sound,
    Flawed,
}

pub(crate) fn run() -> ExitCode {
    let cli = Cli::parse();
    let out = &mut io::stdout();
    let sound = |()| Verdict::Sound;
    let verdict = match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(command) => block_on(command.run(out)).map(sound),
        Command::Openapi { downgrade } => print_spec(downgrade, out).map(sound),
        Command::Verify(command) => command.run(out),
        Command::Replay(command) => command.run(out),
        Command::Review(command) => command.run(out),
        Command::Download(command) => command.run(out),
        Command::Decisions(command) => command.run(out),
        Command::Audit(command) => command.run(out),
        Command::Rebuild(command) => block_on(command.run(out)),
        Command::SetAside(command) => block_on(command.run(out)).map(sound),
        Command::Backup(command) => block_on(command.run(out)).map(sound),
        Command::Restore(command) => block_on(command.run(out)),
        Command::Copy(command) => block_on(command.run(out)).map(sound),
        Command::Token(command) => block_on(command.run(out)).map(sound),
        Command::Engine => engine::run(out).map(sound),
        Command::Simulate(command) => command.run(out).map(sound),
    };
    match verdict {
        Ok(Verdict::Sound) => ExitCode::SUCCESS,
        Ok(Verdict::Flawed) => ExitCode::from(1),
        Err(error) => {
            let cause = error.downcast_ref::<io::Error>().map(io::Error::kind);
            if cause != Some(io::ErrorKind::BrokenPipe) {
                writeln!(io::stderr(), "kharman: {error:#}").ok();
            }
            ExitCode::from(2)
        }
    }
}

fn print_spec(downgrade: bool, out: &mut impl Write) -> anyhow::Result<()> {
    let spec = crate::http::Spec::get()?;
    let json = if downgrade { spec.json_3_0()? } else { &spec.json };
    Ok(out.write_all(json.as_bytes())?)
}

/// Requests have their own threads; these two run the store's writer and background work.
fn block_on<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.worker_threads(2).thread_name("background").enable_all().build()?.block_on(command)
}

/// A bar on standard error, drawn only on a terminal. Without a `total` it just counts.
fn progress(total: Option<u64>, unit: &'static str) -> ProgressBar {
    let template = match total {
        Some(_) => "{wide_bar} {percent}% of {msg}, {eta} left",
        None => "{spinner} {human_pos} {msg}",
    };
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}

/// "1 match", "2 matches".
fn matches(count: u64) -> String {
    format!("{count} {}", if count == 1 { "match" } else { "matches" })
}

fn tournaments(count: usize) -> String {
    format!("{count} tournament{}", if count == 1 { "" } else { "s" })
}

/// Text that may quote a stranger's file or server, made short and unable to steer a terminal.
fn printable(text: impl std::fmt::Display) -> String {
    const MAX_CHARS: usize = 1000;
    let shown = |it: char| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it };
    text.to_string().chars().take(MAX_CHARS).map(shown).collect()
}
