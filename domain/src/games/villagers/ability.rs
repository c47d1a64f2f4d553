//! The few kinds of thing that a card can do.

use super::Good;

/// What a card in a village does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ability {
    /// Nothing: the card has only its points.
    Plain,
    /// Gives its owner something whenever the trigger comes.
    Fires(Trigger, Reward),
    /// Lowers a cost for good (V6).
    Permanent(Discount),
    /// Adds to the score (V16).
    End(Bonus),
}

/// When an ability fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trigger {
    /// As its card joins the village (V6).
    Join,
    /// After every reveal (V5).
    Round,
    /// After a reveal in which the seat's plan cost less than the next seat's (V5).
    Cheaper,
    /// After a reveal in which it cost more (V5).
    Dearer,
    /// When its person is flipped (V7).
    Once,
}

/// What an ability gives when it fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reward {
    Claim(u8, Good),
    ClaimAny(u8),
    Labor(u8),
    Points(u8),
}

/// A cost that is 1 less.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Discount {
    /// This good, in every building.
    Material(Good),
    /// The labor for a person in the market.
    Hiring,
}

/// What scores 1 point each at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bonus {
    GoodsInHand,
    BuildingsRaised,
    PairsOfPersons,
}
