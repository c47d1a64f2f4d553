//! A match in plain sentences.

use crate::game::{Listing, Seat, Viewer};
use crate::matches::{
    AbortReason, Creation, Event, EventData, FinishReason, ForfeitReason, Log, Match, Occupant,
    Seq, Unreadable,
};

/// Tells a match up to event `until` as `viewer` saw it, one paragraph for each event.
pub fn story(
    log: &Log,
    viewer: Viewer,
    until: Option<Seq>,
) -> Result<Vec<(Seq, String)>, Unreadable> {
    let mut story = Vec::new();
    let state = log.replay(until, |state, event| {
        story.push((event.seq, tell(&event.seen_by(viewer), state, viewer)));
    })?;
    if let Some(table) = state.table().filter(|_| state.result().is_none()) {
        story.push((state.seq(), format!("The scores stand at {}.", Listing(&table.scores()))));
    }
    Ok(story)
}

fn tell(event: &Event, after: &Match, viewer: Viewer) -> String {
    match &event.data {
        EventData::MatchCreated(_) => creation_of(after.creation(), event),
        EventData::PlayerJoined { seat, player, .. } => {
            format!("Player {player} takes seat {seat}.")
        }
        EventData::PlayerLeft { seat, player } => format!("Player {player} leaves seat {seat}."),
        EventData::MatchStarted {} => {
            let deal = after.table().map(|table| table.view(viewer).tell_deal());
            format!("The match starts. {}", deal.unwrap_or_default())
        }
        EventData::MovePlayed { .. } => {
            event.effects.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        }
        EventData::SeatForfeited { seat, reason } => match reason {
            ForfeitReason::Resigned => format!("Seat {seat} resigns."),
            ForfeitReason::Timeout => format!("Seat {seat} runs out of time and forfeits."),
        },
        EventData::MatchAborted { reason } => match reason {
            AbortReason::Creator => "The creator calls the match off.",
            AbortReason::Operator => "The operator calls the match off.",
            AbortReason::Declined => "A player declines, so the match is off.",
            AbortReason::Expired => "The seats never fill, so the match expires.",
            AbortReason::Abandoned => "Every seat has forfeited, so nobody wins.",
        }
        .to_owned(),
        EventData::MatchFinished { scores, ranks, reason } => {
            let winners = ranks.iter().enumerate().filter(|&(_, &rank)| rank == 1);
            let verdict = match winners.map(|(seat, _)| seat).collect::<Vec<_>>().as_slice() {
                [seat] => format!("Seat {seat} wins"),
                seats => format!("Seats {} share the win", Listing(seats)),
            };
            let how = if *reason == FinishReason::Forfeit { " by forfeit" } else { "" };
            format!("{verdict}{how}. The scores are {}.", Listing(scores))
        }
    }
}

fn creation_of(creation: &Creation, event: &Event) -> String {
    let seats = Seat::all(u8::MAX).zip(&creation.seats).map(|(seat, occupant)| match occupant {
        Occupant::Open {} => format!(" Seat {seat} is open."),
        Occupant::Invited { player } => format!(" Seat {seat} is kept for player {player}."),
        Occupant::Player { player } => format!(" Seat {seat} is player {player}."),
        Occupant::Bot { level } => format!(" Seat {seat} is the {level} bot."),
    });
    let fork = creation.fork.map(|it| format!(" It continues {} from event {}.", it.id, it.at));
    let (game, at) = (&creation.game.about().name.en, event.at);
    let opening = format!("A match of {game} is created at {at}.");
    let options = creation.options.iter().map(|(id, value)| format!(" Its {id} is {value}."));
    let seeded = creation.seed.map(|_| " Its deal was chosen, so it may be known.".to_owned());
    [opening].into_iter().chain(options).chain(seeded).chain(seats).chain(fork).collect()
}
