//! A snapshot in words. They follow from the snapshot alone, so they tell nothing that it does not.

use super::words::{abort, verdict};
use super::{SeatKind, Snapshot};
use crate::game::{Language, Persian, Seat, Text, say};
use crate::registry::View;

impl Snapshot {
    /// Adds `text` and `move_texts`, if a language is given.
    pub fn in_words(mut self, language: Option<Language>) -> Self {
        let Some(language) = language else { return self };
        let said = |text: Text| text.in_language(language).to_owned();
        let position = self.view.iter().flat_map(View::tell_position);
        self.text = Some([self.headline()].into_iter().chain(position).map(said).collect());
        let labels = self.view.as_ref().zip(self.seat).into_iter().flat_map(|(view, seat)| {
            let version = self.rules_version;
            self.legal_moves.iter().map(move |&play| view.tell_move(version, seat, play))
        });
        self.move_texts = Some(labels.map(said).collect());
        self
    }

    /// Whose view it is, and what the match waits for or how it ended.
    fn headline(&self) -> Text {
        let own = self.seat.map(|seat| say!("You are seat {seat}.", "شما {seat} هستید.", seat));
        let forfeits = self.seats.iter().filter(|it| it.forfeited).map(|it| named(it.seat));
        let empty =
            self.seats.iter().filter(|it| matches!(it.kind, SeatKind::Open | SeatKind::Invited));
        let stage = match (&self.result, self.abort_reason) {
            (Some(result), _) => Some(verdict(&result.ranks, result.reason)),
            (None, Some(reason)) => Some(abort(reason)),
            _ if self.view.is_none() => {
                Text::new("Yet to be taken", "هنوز خالی").over(empty.map(|it| named(it.seat)))
            }
            _ if !self.legal_moves.is_empty() => Some(Text::new("It is your move.", "نوبت شماست.")),
            _ => Text::new("To move", "نوبت").over(self.to_move.iter().map(named)),
        };
        Text::line([own, stage, Text::new("Forfeited", "کناررفته").over(forfeits)])
    }
}

fn named(seat: Seat) -> Text {
    say!("seat {seat}", "{seat}", seat)
}
