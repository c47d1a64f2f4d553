//! Fields of the server's JSON, found without parsing the rest.

use anyhow::{Context, Result};

/// The first field of this name.
pub(crate) fn text_field(json: &str, name: &str) -> Result<String> {
    let value = json.split_once(&format!(r#""{name}":""#)).and_then(|it| it.1.split_once('"'));
    Ok(value.with_context(|| format!("there is no {name} in {json}"))?.0.to_owned())
}

/// The `seq` of the first match.
pub(super) fn seq_of(json: &str) -> Result<usize> {
    let value = json.split_once(r#""seq":"#).and_then(|it| it.1.split([',', '}']).next());
    Ok(value.with_context(|| format!("there is no seq in {json}"))?.parse()?)
}

/// The first legal move of the first match, if it has any.
pub(super) fn first_legal_move(json: &str) -> Option<&str> {
    let moves = json.split_once(r#""legal_moves":["#).filter(|it| it.1.starts_with('{'))?.1;
    let mut depth = 0;
    let end = moves.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some(&moves[..=end])
}
