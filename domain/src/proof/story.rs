//! A match in plain sentences.

use crate::game::{Language, Listing, Persian, Viewer, persian};
use crate::matches::{Log, Seq, Unreadable};

/// Tells a match up to event `until` as `viewer` saw it, one paragraph for each event.
pub fn story(
    language: Language,
    log: &Log,
    viewer: Viewer,
    until: Option<Seq>,
) -> Result<Vec<(Seq, String)>, Unreadable> {
    let mut story = Vec::new();
    let state = log.replay(until, |state, event| {
        let sentences = state.show(&event, viewer, Some(language)).text.unwrap_or_default();
        story.push((event.seq, sentences.join(" ")));
    })?;
    if let Some(table) = state.table().filter(|_| state.result().is_none()) {
        let scores = table.scores();
        let standing = match language {
            Language::En => format!("The scores stand at {}.", Listing(&scores)),
            Language::Fa => persian!("امتیازها تا اینجا: {scores}.", scores),
        };
        story.push((state.seq(), standing));
    }
    Ok(story)
}
