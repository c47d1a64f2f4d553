//! The four face-down decks.

use std::iter::repeat_n;
use std::sync::LazyLock;

use super::Season;
use super::cards::{AnyCard, Face, Rice, SeasonCard};
use crate::game::{Counts, Dealer, Dice, Kind, Pile, kinds};

kinds! {
    /// One of the four decks. The back of a card shows which it belongs to.
    pub enum Deck as SeasonsOfRiceDeck {
        Rice = "rice", Spring = "spring", Summer = "summer", Autumn = "autumn",
    }
}

impl From<Season> for Deck {
    fn from(season: Season) -> Self {
        match season {
            Season::Spring => Self::Spring,
            Season::Summer => Self::Summer,
            Season::Autumn => Self::Autumn,
        }
    }
}

impl AnyCard {
    pub(super) fn deck(self) -> Deck {
        match self.face() {
            Face::Rice(_) => Deck::Rice,
            Face::Season(card) => card.design().season.into(),
        }
    }
}

const SEASONS: usize = Season::ALL.len();
const RICE_DECK: usize = Rice::ALL.len() * Rice::COPIES as usize;
const SEASON_DECK: usize = SeasonCard::ALL.len() / SEASONS * SeasonCard::COPIES as usize;
const MARKET: usize = 3;

/// The face-up season cards, in the order dealt.
pub(super) type Market = Pile<SeasonCard, MARKET>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Decks {
    rice: Pile<Rice, RICE_DECK>,
    seasons: [Pile<SeasonCard, SEASON_DECK>; SEASONS],
}

/// Built once: a match is short enough for its set-up to show in a simulation.
static IN_TABLE_ORDER: LazyLock<Decks> = LazyLock::new(|| {
    let mut decks = Decks::default();
    let rice = Rice::all().flat_map(|rice| repeat_n(rice, Rice::COPIES.into()));
    rice.for_each(|rice| decks.put_back(rice));
    let cards = SeasonCard::all().flat_map(|card| repeat_n(card, SeasonCard::COPIES.into()));
    cards.for_each(|card| decks.put_back(card));
    decks
});

impl Decks {
    /// R1.
    pub(super) fn shuffled(dealer: &mut Dealer) -> Self {
        let mut decks = *IN_TABLE_ORDER;
        dealer.shuffle(Deck::Rice.id(), &mut decks.rice);
        for (season, deck) in Season::all().zip(&mut decks.seasons) {
            dealer.shuffle(season.id(), deck);
        }
        decks
    }

    /// Decks of all the cards in the box but those `seen`.
    pub(super) fn of_the_rest(seen: impl Iterator<Item = AnyCard>) -> Self {
        let mut rest: Counts<_, { AnyCard::ALL.len() }> = IN_TABLE_ORDER.cards().collect();
        rest.remove_each(seen);
        let mut decks = Self::default();
        rest.pieces().for_each(|card| decks.put_back(card));
        decks
    }

    pub(super) fn size(&self, deck: Deck) -> u8 {
        let [spring, summer, autumn] = &self.seasons;
        match deck {
            Deck::Rice => self.rice.size(),
            Deck::Spring => spring.size(),
            Deck::Summer => summer.size(),
            Deck::Autumn => autumn.size(),
        }
    }

    /// Takes up to `count` cards from the top of a deck.
    pub(super) fn draw(&mut self, deck: Deck, count: u8) -> impl Iterator<Item = AnyCard> {
        let [spring, summer, autumn] = &mut self.seasons;
        let rice = &mut self.rice;
        (0..count).map_while(move |_| match deck {
            Deck::Rice => rice.draw().map(AnyCard::from),
            Deck::Spring => spring.draw().map(AnyCard::from),
            Deck::Summer => summer.draw().map(AnyCard::from),
            Deck::Autumn => autumn.draw().map(AnyCard::from),
        })
    }

    /// Takes as many of a season's cards as a market holds (R1, R17).
    pub(super) fn market(&mut self, season: Season) -> Market {
        (0..MARKET).map_while(|_| self.seasons[season.index()].draw()).collect()
    }

    /// R3.
    pub(super) fn put_back(&mut self, card: impl Into<AnyCard>) {
        match card.into().face() {
            Face::Rice(rice) => self.rice.push(rice),
            Face::Season(card) => self.seasons[card.design().season.index()].push(card),
        }
    }

    pub(super) fn scramble(&mut self, dice: &mut Dice) {
        dice.scramble(&mut self.rice);
        self.seasons.iter_mut().for_each(|deck| dice.scramble(deck));
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = AnyCard> {
        let season_cards = self.seasons.iter().flat_map(|deck| deck.iter().map(|&it| it.into()));
        self.rice.iter().map(|&rice| rice.into()).chain(season_cards)
    }
}
