//! What a game is, and the pieces that games are made of.

mod catalogue;
mod counts;
mod deal;
mod dice;
mod edition;
mod effects;
mod imagine;
mod kind;
mod kind_set;
mod persian;
mod pile;
mod refusal;
mod score;
mod seat;
mod words;

use std::fmt::{Debug, Display};

use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

pub use catalogue::{About, Card, GameOption, Label, Language, RulesVersion, Text};
pub(crate) use counts::Counts;
pub use deal::{Deal, DealSeed, Dealer};
pub use dice::Dice;
pub(crate) use edition::Edition;
pub use effects::{Effects, Silent};
pub(crate) use effects::{Listing, tell_deal};
pub(crate) use imagine::{Imagine, imagine};
pub(crate) use kind::{Kind, kinds};
pub(crate) use kind_set::{KindSet, sieve};
pub(crate) use persian::{Persian, persian, persian_digits, tell_deal_in_persian};
pub(crate) use pile::Pile;
pub use refusal::Refusal;
pub(crate) use refusal::require;
pub use score::{SourcePoints, ranks};
pub(crate) use seat::PerSeat;
pub use seat::{MAX_SEATS, Seat, Seats, Viewer};
pub(crate) use words::{Words, say, tally, tell_hand, tell_market, tell_score};

/// How a game is set up, apart from its shuffles.
#[derive(Debug, Clone, Copy)]
pub struct Setup<O> {
    /// The number of seats, within [`About::players`].
    pub players: u8,
    /// The edition of the rules to follow for the whole match.
    pub rules_version: RulesVersion,
    /// The game's own options.
    pub options: O,
}

/// The rules of a game, implemented by its true state.
///
/// The state is small and `Copy`, and never implements `Serialize`: it leaves the server only as a
/// [`view`](Game::view). Listing moves and applying one [`Silent`]ly allocate nothing.
pub trait Game: Copy + Eq + Debug + Send + Sync + 'static {
    /// The game's names, player counts, rulebooks and sources of points.
    const ABOUT: &'static About;

    /// What a match may choose. Its `Default` holds the defaults.
    type Options: Copy + Default + Send + Sync + Serialize + DeserializeOwned + ToSchema;
    /// A move that is well-formed, though perhaps not legal. Tagged `type: "<game id>.<verb>"`.
    type Move: Copy + Eq + Debug + Serialize + DeserializeOwned + ToSchema;
    /// All that one viewer may see of a position.
    type View: Clone + PartialEq + Debug + Serialize + ToSchema;
    /// Something that a move caused, tagged like a move. Displays as an English sentence.
    type Effect: Clone + PartialEq + Debug + Display + Serialize + ToSchema;

    /// Every card, as the catalogue lists it.
    fn cards(version: RulesVersion) -> Vec<Card>;

    /// What sort of card it is. Statistics are comparable among cards of one kind.
    fn kind(card: &Card) -> &'static str {
        card.group
    }

    /// The first so many of [`About::sources`], if an edition lacks the last ones.
    fn sources(_version: RulesVersion) -> &'static [Label] {
        Self::ABOUT.sources
    }

    /// The opening position. All of the game's chance comes from `dealer`.
    fn deal(setup: Setup<Self::Options>, dealer: &mut Dealer) -> Self;

    /// The seats that have a legal move; none once the game is over.
    fn to_move(&self) -> Seats;

    /// Appends each legal move of `seat` once.
    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Self::Move>);

    /// Judges a move by a seat that is to move. A refusal tells only what that seat may see.
    fn check(&self, seat: Seat, play: Self::Move) -> Result<(), Refusal>;

    /// Plays a move without judging it, and tells all that happens, the move itself first.
    /// An illegal move may leave nonsense behind, but must not panic.
    fn apply(&mut self, seat: Seat, play: Self::Move, effects: &mut impl Effects<Self::Effect>);

    /// What `seat` would score if the game ended now. Scores are public.
    fn score(&self, seat: Seat) -> i32;

    /// The score split by source, in the order of [`Game::sources`].
    fn breakdown(&self, seat: Seat) -> Vec<i32>;

    /// Among equal scores, the higher tie-break wins.
    fn tie_break(&self, _seat: Seat) -> i32 {
        0
    }

    /// The position as `viewer` may see it.
    fn view(&self, viewer: Viewer) -> Self::View;

    /// Tells in English what a view of the opening position shows of the deal.
    fn tell_deal(view: &Self::View) -> String;

    /// Whether part of a move is for its player's eyes only.
    fn is_secret(_play: Self::Move) -> bool {
        false
    }

    /// Removes from an effect what `viewer` may not see.
    fn redact(_effect: &mut Self::Effect, _viewer: Viewer) {}

    /// Deals anew all that `viewer` cannot see. The outcome depends only on `dice` and on what
    /// the viewer does see, so nothing of the hidden cards survives in it.
    fn redeal(&mut self, viewer: Viewer, dice: &mut Dice);

    /// The id of the card that an effect gives to a seat, if statistics should count it.
    fn acquisition(effect: &Self::Effect) -> Option<(Seat, &'static str)>;

    /// The id of the card that an effect has a seat build, use or put into play, and how many.
    fn playing(effect: &Self::Effect) -> Option<(Seat, &'static str, u8)>;

    /// The id of every limited component, once for each copy, wherever it now lies.
    /// No move and no redeal may change this list, but for its order.
    fn census(&self) -> Vec<&'static str>;
}
