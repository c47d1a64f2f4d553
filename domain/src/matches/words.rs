//! Events in sentences.

use super::{
    AbortReason, Creation, Event, EventData, FinishReason, ForfeitReason, Match, Occupant,
    Viewpoint,
};
use crate::bot::Level;
use crate::game::{Language, Listing, Persian, Seat, Text, Viewer, persian};
use crate::player::PlayerId;
use crate::signature::PublicKey;

impl Match {
    /// One of this match's events as `viewer` may see it, with its `text` if a language is given.
    pub(crate) fn show(&self, event: &Event, viewer: Viewer, language: Option<Language>) -> Event {
        let event = event.seen_by(viewer);
        Event { text: language.map(|language| self.tell(&event, viewer, language)), ..event }
    }

    /// Like [`Match::show`], with the event's `token` if the viewpoint has that.
    pub(crate) fn show_from(
        &self,
        viewpoint: Viewpoint,
        event: &Event,
        language: Option<Language>,
    ) -> Event {
        let token = event.token.filter(|_| viewpoint.shows_token_of(self.actor(&event.data)));
        Event { token, ..self.show(event, viewpoint.viewer(), language) }
    }

    /// The `event` must already be as `viewer` sees it.
    fn tell(&self, event: &Event, viewer: Viewer, language: Language) -> Vec<String> {
        let said = |text: Text| text.in_language(language).to_owned();
        let sentence = match event.data {
            EventData::MatchCreated(_) => {
                return creation(self.creation(), event).map(said).collect();
            }
            EventData::PlayerJoined { seat, player, signing_key, .. } => {
                let joins = Text::owned(
                    format!("Player {player} takes seat {seat}."),
                    format!("بازیکن {player} {}", persian!("روی {seat} نشست.", seat)),
                );
                return [joins]
                    .into_iter()
                    .chain(signing_key.map(|key| signs(player, key)))
                    .map(said)
                    .collect();
            }
            EventData::PlayerLeft { seat, player } => Text::owned(
                format!("Player {player} leaves seat {seat}."),
                format!("بازیکن {player} {}", persian!("{seat} را ترک کرد.", seat)),
            ),
            EventData::MatchStarted {} => {
                let deal = self.rules().deal(self.deal_seed()).view(viewer).tell_deal(language);
                let deal = deal.split_inclusive('.').map(|sentence| sentence.trim().to_owned());
                let start = said(Text::new("The match starts.", "مسابقه آغاز شد."));
                return [start].into_iter().chain(deal).collect();
            }
            EventData::MovePlayed { .. } => {
                return event.effects.iter().map(|effect| effect.tell(language)).collect();
            }
            EventData::SeatForfeited { seat, reason, .. } => forfeit(seat, reason),
            EventData::MatchAborted { reason } => abort(reason),
            EventData::MatchFinished { ref scores, ref ranks, reason } => {
                let scores = Text::owned(
                    format!("The scores are {}.", Listing(scores)),
                    persian!("امتیازها: {scores}.", scores),
                );
                return [verdict(ranks, reason), scores].map(said).into();
            }
        };
        vec![said(sentence)]
    }
}

fn creation(terms: &Creation, event: &Event) -> impl Iterator<Item = Text> {
    let (about, at) = (terms.game.about(), event.at);
    let opening = Text::owned(
        format!("A match of {} is created at {at}.", about.name.en),
        format!("مسابقهٔ {} در {at} ساخته شد.", about.name.fa),
    );
    let options = terms.options.iter().map(|(id, value)| {
        let option = about.options.iter().find(|option| option.id == id);
        let label = option.and_then(|option| option.values.iter().find(|it| value == it.id));
        let name = option.map_or(&**id, |option| &option.name.fa);
        let setting = match (label, value.as_bool()) {
            (Some(label), _) => label.name.fa.to_string(),
            (_, Some(is_on)) => if is_on { "بله" } else { "خیر" }.to_owned(),
            _ => value.to_string(),
        };
        Text::owned(format!("Its {id} is {value}."), persian!("{name}: {setting}."))
    });
    let seeded = terms.seed.map(|_| {
        Text::new(
            "Its deal was chosen, so it may be known.",
            "ترتیب کارت‌ها از پیش برگزیده شده است، پس شاید کسی آن را بداند.",
        )
    });
    let seats = Seat::all(u8::MAX).zip(&terms.seats).map(|(seat, &it)| seating(seat, it));
    let fork = terms.fork.map(|fork| {
        let (id, at) = (fork.id, fork.at);
        Text::owned(
            format!("It continues {id} from event {at}."),
            format!("ادامهٔ مسابقهٔ {id} {}", persian!("از رویداد {at} است.")),
        )
    });
    let tournament = terms.tournament.map(|id| {
        Text::owned(
            format!("It is a table of tournament {id}."),
            format!("میزی از تورنمنت {id} است."),
        )
    });
    let rematch = terms.rematch_of.map(|id| {
        Text::owned(format!("It is the rematch of {id}."), format!("بازی دوبارهٔ مسابقهٔ {id} است."))
    });
    let join_by = terms.join_by.map(|at| {
        Text::owned(format!("Everyone must join by {at}."), format!("همه باید تا {at} بنشینند."))
    });
    let rest = [
        terms.signing_key.map(|key| signs(terms.creator, key)),
        fork,
        tournament,
        rematch,
        join_by,
    ];
    [opening]
        .into_iter()
        .chain(options)
        .chain(seeded)
        .chain(seats)
        .chain(rest.into_iter().flatten())
}

fn signs(player: PlayerId, key: PublicKey) -> Text {
    Text::owned(
        format!("Player {player} signs with the key {key}."),
        format!("بازیکن {player} با کلید {key} امضا می‌کند."),
    )
}

fn seating(seat: Seat, occupant: Occupant) -> Text {
    let (en, fa) = match occupant {
        Occupant::Open {} => ("open".to_owned(), "خالی".to_owned()),
        Occupant::Invited { player } => {
            (format!("kept for player {player}"), format!("در انتظار بازیکن {player}"))
        }
        Occupant::Player { player } => (format!("player {player}"), format!("بازیکن {player}")),
        Occupant::Bot { level } => (format!("the {level} bot"), persian!("ربات {level}", level)),
    };
    Text::owned(format!("Seat {seat} is {en}."), format!("{} {fa} است.", persian!("{seat}", seat)))
}

fn forfeit(seat: Seat, reason: ForfeitReason) -> Text {
    match reason {
        ForfeitReason::Resigned => {
            Text::owned(format!("Seat {seat} resigns."), persian!("{seat} تسلیم شد.", seat))
        }
        ForfeitReason::Timeout => Text::owned(
            format!("Seat {seat} runs out of time and forfeits."),
            persian!("وقت {seat} تمام شد و باخت.", seat),
        ),
        ForfeitReason::Suspended => Text::owned(
            format!("The operator suspends the player in seat {seat}, which forfeits."),
            persian!("مدیر سرور بازیکن {seat} را تعلیق کرد و او از بازی بیرون رفت.", seat),
        ),
        ForfeitReason::Erased => Text::owned(
            format!("The player in seat {seat} is erased, so the seat forfeits."),
            persian!("حساب بازیکن {seat} پاک شد و او از بازی بیرون رفت.", seat),
        ),
    }
}

pub(super) const fn abort(reason: AbortReason) -> Text {
    let (en, fa) = match reason {
        AbortReason::Creator => ("The creator calls the match off.", "میزبان مسابقه را لغو کرد."),
        AbortReason::Operator => {
            ("The operator calls the match off.", "مدیر سرور مسابقه را لغو کرد.")
        }
        AbortReason::Declined => {
            ("A player declines, so the match is off.", "بازیکنی نپذیرفت و مسابقه لغو شد.")
        }
        AbortReason::Expired => (
            "The seats never fill, so the match expires.",
            "صندلی‌ها به‌موقع پر نشد و مسابقه لغو شد.",
        ),
        AbortReason::Abandoned => {
            ("Every seat has forfeited, so nobody wins.", "همه کنار رفتند و کسی نبرد.")
        }
        AbortReason::NoShow => (
            "Not everyone joins in time, so the match is off.",
            "همه به‌موقع سر میز ننشستند و مسابقه لغو شد.",
        ),
        AbortReason::Withdrawn => (
            "A player is suspended or erased, so the match is off.",
            "حساب بازیکنی تعلیق یا پاک شد و مسابقه لغو شد.",
        ),
        AbortReason::Tournament => {
            ("Its tournament calls the match off.", "تورنمنت این مسابقه را لغو کرد.")
        }
    };
    Text::new(en, fa)
}

pub(super) fn verdict(ranks: &[u8], reason: FinishReason) -> Text {
    let winners = Seat::all(u8::MAX).zip(ranks).filter(|&(_, &rank)| rank == 1);
    let winners: Vec<_> = winners.map(|(seat, _)| seat).collect();
    let (how, fa_how) = if reason == FinishReason::Forfeit {
        (" by forfeit", " با کنار رفتن دیگران")
    } else {
        ("", "")
    };
    match *winners {
        [seat] => Text::owned(
            format!("Seat {seat} wins{how}."),
            persian!("{seat}{fa_how} برنده شد.", seat),
        ),
        _ => Text::owned(
            format!("Seats {} share the win{how}.", Listing(&winners)),
            persian!("{winners}{fa_how} با هم برنده شدند.", winners),
        ),
    }
}

impl Persian for Level {
    fn persian(&self) -> String {
        let name = match self {
            Self::Easy => "آسان",
            Self::Medium => "متوسط",
            Self::Hard => "سخت",
        };
        name.to_owned()
    }
}
