//! `kharman engine`: the rules over JSON lines, for search and training in any language.

mod play;
mod playouts;
mod positions;
mod start;

use std::io::{self, BufWriter, Write};

use kharman_domain::json::{self, Invalid};
use kharman_domain::matches::Rejection;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::lines::{Line, Lines};
use crate::text::EXPORT_LIMIT;
use positions::Positions;

/// An error may quote the request, which must not make it as long as the request.
const MAX_CHARS: usize = 1500;

/// One kind of request.
trait Operation: DeserializeOwned {
    /// Carries the request out. A failure changes nothing.
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection>;
}

/// The answer to a bad request.
#[derive(Serialize)]
struct Failure {
    error: String,
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
}

/// Answers each line of standard input with one line, until the input ends.
pub(super) fn run(out: &mut impl Write) -> anyhow::Result<()> {
    let mut lines = Lines::new(io::stdin(), EXPORT_LIMIT)?;
    let (mut out, mut positions) = (BufWriter::with_capacity(1 << 16, out), Positions::default());
    let mut answer = Vec::new();
    loop {
        // Requests that were sent together are answered together.
        if !lines.is_ready() {
            out.flush()?;
        }
        answer.clear();
        let outcome = match lines.read()? {
            None => return Ok(out.flush()?),
            Some(Line::Blank) => continue,
            Some(Line::TooLong) => {
                Err(invalid("", format!("a line is at most {EXPORT_LIMIT} bytes")))
            }
            Some(Line::Text(text)) => dispatch(text, &mut positions, &mut answer),
        };
        if let Err(rejection) = outcome {
            let error = rejection.to_string().chars().take(MAX_CHARS).collect();
            let rule = if let Rejection::Illegal(it) = rejection { Some(it.rule) } else { None };
            answer = serde_json::to_vec(&Failure { error, line: lines.number(), rule })?;
        }
        answer.push(b'\n');
        out.write_all(&answer)?;
    }
}

fn dispatch(text: &[u8], positions: &mut Positions, answer: &mut Vec<u8>) -> Result<(), Rejection> {
    let mut request = json::parse(text)
        .map_err(|error| invalid("", format!("bad JSON ({error}); a request is one line")))?;
    let fields = request.as_object_mut().ok_or_else(|| invalid("", "a request is an object"))?;
    fields.retain(|_, value| !value.is_null());
    let perform = match fields.remove("op").as_ref().and_then(Value::as_str) {
        Some("deal") => perform::<start::Deal>,
        Some("load") => perform::<start::Load>,
        Some("imagine") => perform::<start::Imagine>,
        Some("list") => perform::<play::List>,
        Some("apply") => perform::<play::Apply>,
        Some("copy") => perform::<play::Duplicate>,
        Some("redeal") => perform::<play::Redeal>,
        Some("view") => perform::<play::Look>,
        Some("drop") => perform::<play::Forget>,
        Some("bot") => perform::<play::Bot>,
        Some("play_out") => perform::<playouts::PlayOut>,
        _ => {
            let known =
                "deal, load, imagine, list, apply, copy, redeal, view, bot, play_out or drop";
            return Err(invalid("op", format!("expected {known}")));
        }
    };
    perform(&request, positions, answer)
}

fn perform<O: Operation>(
    request: &Value,
    positions: &mut Positions,
    answer: &mut Vec<u8>,
) -> Result<(), Rejection> {
    let outcome = json::read::<O>(request)?.run(positions)?;
    serde_json::to_writer(answer, &outcome).map_err(|error| invalid("", error.to_string()))
}

fn invalid(field: &str, reason: impl Into<String>) -> Rejection {
    Invalid::new(field, reason).into()
}
