//! Places at the table.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize, Serializer};
use utoipa::openapi::{ArrayBuilder, ObjectBuilder, Ref, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

/// The most seats that any game has.
pub const MAX_SEATS: u8 = 5;

/// A place at the table, counted from 0 and always below [`MAX_SEATS`].
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    /// The seat that starts.
    pub const FIRST: Self = Self(0);

    /// The seats of a table for `players`, from the first.
    pub fn all(players: u8) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..players.min(MAX_SEATS)).map(Self)
    }

    /// The seat's number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The next seat clockwise.
    pub const fn next(self, players: u8) -> Self {
        let next = self.0 + 1;
        if next < players && next < MAX_SEATS { Self(next) } else { Self::FIRST }
    }

    /// Every seat once, clockwise from this one.
    pub(crate) fn clockwise(self, players: u8) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), move |seat| Some(seat.next(players))).take(players.into())
    }
}

impl TryFrom<u8> for Seat {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        let seat = (number < MAX_SEATS).then_some(Self(number));
        seat.ok_or_else(|| format!("a seat is a number from 0 to {}", MAX_SEATS - 1))
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> Self {
        seat.0
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialSchema for Seat {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::Integer)
            .description(Some("A place at the table, counted from 0. Clockwise is ascending."))
            .minimum(Some(0))
            .maximum(Some(MAX_SEATS - 1))
            .into()
    }
}

impl ToSchema for Seat {}

/// A set of seats, written as an ascending list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Seats(u8);

impl Seats {
    /// No seat.
    pub const NONE: Self = Self(0);

    /// The set whose seat `n` is bit `n` of `bits`.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & ((1 << MAX_SEATS) - 1))
    }

    /// The set as one bit for each seat.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether `seat` is in the set.
    pub const fn contains(self, seat: Seat) -> bool {
        self.0 & (1 << seat.0) != 0
    }

    /// Whether there is no seat in the set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of seats in the set.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The lowest seat.
    #[expect(clippy::cast_possible_truncation, reason = "a byte has at most 8 zeros")]
    pub const fn first(self) -> Option<Seat> {
        if self.0 == 0 { None } else { Some(Seat(self.0.trailing_zeros() as u8)) }
    }

    /// This set and `seat`.
    pub const fn with(self, seat: Seat) -> Self {
        Self(self.0 | (1 << seat.0))
    }

    /// This set less `seat`.
    pub const fn without(self, seat: Seat) -> Self {
        Self(self.0 & !(1 << seat.0))
    }

    /// The seats in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::all(MAX_SEATS).filter(move |&seat| self.contains(seat))
    }
}

impl From<Seat> for Seats {
    fn from(seat: Seat) -> Self {
        Self::NONE.with(seat)
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::NONE, Self::with)
    }
}

impl Serialize for Seats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl PartialSchema for Seats {
    fn schema() -> RefOr<Schema> {
        let seats = ArrayBuilder::new().items(Ref::from_schema_name(Seat::name()));
        seats.description(Some("Seats in ascending order.")).into()
    }
}

impl ToSchema for Seats {}

/// One value for each seat. No [`Seat`] is out of its bounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PerSeat<T>([T; MAX_SEATS as usize]);

impl<T> Index<Seat> for PerSeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for PerSeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}

/// Whose eyes something is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    /// Sees what is public.
    Spectator,
    /// Also sees this seat's secrets.
    Seat(Seat),
    /// Sees the secrets of every seat, and face-down cards on the table.
    Omniscient,
}

impl Viewer {
    /// Whether this viewer may see the secrets of `seat`.
    pub fn sees(self, seat: Seat) -> bool {
        self == Self::Omniscient || self == Self::Seat(seat)
    }
}
