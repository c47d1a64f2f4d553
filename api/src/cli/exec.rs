//! An `exec:` bot: a program that reads a match on one line, and writes its move on one.

use std::io::{self, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use kharman_domain::bot::Guest;
use kharman_domain::json;
use kharman_domain::matches::Snapshot;
use kharman_domain::registry::Move;

use super::lines::{Line, Lines};

/// The most bytes in a line with a move.
const LINE_LIMIT: usize = 64 << 10;
/// How much of such a line a message quotes.
const QUOTED_CHARS: usize = 200;
/// How long a program may take to exit, once it has closed its output or lost its input.
const GRACE: Duration = Duration::from_secs(2);

/// A line that the program wrote, with its number; no text if it was too long.
type Answer = (u64, Option<Vec<u8>>);

/// A running program. A thread of its own talks to it, since a pipe has no timeout.
pub(super) struct Program {
    child: Child,
    timeout: Duration,
    questions: Option<Sender<String>>,
    answers: Receiver<Answer>,
    question: String,
    /// The number of the line that answered the question, or that should have.
    line: u64,
    quote: Option<String>,
}

impl Program {
    /// Runs `command` in the system's shell. Its standard error is ours.
    pub(super) fn start(command: &str, timeout: Duration) -> io::Result<Self> {
        let mut child = shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((questions, asked), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let questions = Some(questions);
        let question = String::new();
        let program = Self { child, timeout, questions, answers, question, line: 0, quote: None };
        let converse =
            move || pipes.map(|(input, output)| converse(input, output, &asked, &answer));
        thread::Builder::new().spawn(converse).map(|_| program)
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(5)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Guest for Program {
    fn choose(&mut self, seen: &Snapshot) -> Result<Move, String> {
        self.question = serde_json::to_string(seen).map_err(|error| error.to_string())?;
        (self.line, self.quote) = (self.line + 1, None);
        if let Some(questions) = &self.questions {
            // If the thread has ended, so have its answers.
            questions.send(format!("{}\n", self.question)).ok();
        }
        let (line, text) =
            self.answers.recv_timeout(self.timeout).map_err(|error| match error {
                RecvTimeoutError::Timeout => format!(
                    "no move came within {} s; flush each line, or raise --move-timeout",
                    self.timeout.as_secs()
                ),
                RecvTimeoutError::Disconnected => match self.await_exit() {
                    Some(status) => format!("the program ended without a move ({status})"),
                    None => "the program closed its output without a move".to_owned(),
                },
            })?;
        self.line = line;
        let text = text.ok_or_else(|| format!("the line is over {LINE_LIMIT} bytes"))?;
        let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
        let quote = String::from_utf8_lossy(&text);
        self.quote = Some(quote.chars().take(QUOTED_CHARS).map(printable).collect());
        let value = json::parse(&text)
            .map_err(|error| format!("bad JSON ({error}); print all else to standard error"))?;
        Move::from_json(&value).map_err(|invalid| invalid.to_string())
    }

    fn blame(&self, cause: String) -> String {
        let Self { line, question, quote, .. } = self;
        let wrote = quote.as_ref().map(|text| format!("\nit wrote: {text}")).unwrap_or_default();
        format!("line {line} of its output: {cause}{wrote}\nit was sent: {question}")
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // This closes the program's input, unless it is stuck in the middle of a decision.
        self.questions = None;
        if self.await_exit().is_none() {
            kill(&mut self.child);
            self.child.wait().ok();
        }
    }
}

/// Passes on each question, and then the next line that is not blank.
fn converse(
    mut input: ChildStdin,
    output: ChildStdout,
    questions: &Receiver<String>,
    answers: &Sender<Answer>,
) -> Option<()> {
    // A program that no longer reads may still have written, and what it wrote says more.
    let mut ask = || questions.recv().ok().map(|line| drop(input.write_all(line.as_bytes())));
    ask()?;
    let mut lines = Lines::new(output, LINE_LIMIT).ok()?;
    loop {
        let text = match lines.read().ok()?? {
            Line::Blank => continue,
            Line::TooLong => None,
            Line::Text(text) => Some(text.to_vec()),
        };
        answers.send((lines.number(), text)).ok()?;
        ask()?;
    }
}

/// A group of its own lets the shell be ended together with all that it started.
#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(unix)]
fn kill(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    kill_process_group(Pid::from_child(child), Signal::KILL).ok();
}

#[cfg(not(unix))]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("cmd");
    shell.args(["/C", command]);
    shell
}

#[cfg(not(unix))]
fn kill(child: &mut Child) {
    child.kill().ok();
}
