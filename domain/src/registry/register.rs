//! The macro behind the list of games.

/// Builds the types that span all games from lines of `"id" => Variant(StateType)`.
macro_rules! register {
    ($($id:tt => $name:ident($game:ty)),+ $(,)?) => {
        use $crate::game::{Dice, Edition, Game, Imagine, Language, Persian, RulesVersion};
        use $crate::game::{Seat, Text, Viewer, Words};
        use $crate::json::Invalid;
        use $crate::registry::{Registered, Ruleset, Table, Visitor};

        /// One of the games.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum GameId {
            $(#[doc = concat!("`", $id, "`")] $name,)+
        }

        impl GameId {
            /// Every game.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// The id on the wire.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $id,)+
                }
            }

            /// Where points come from in one edition.
            pub fn sources(self, version: RulesVersion) -> &'static [$crate::game::Label] {
                match self {
                    $(Self::$name => <$game>::sources(version),)+
                }
            }

            /// The kind of every card of one edition, by id.
            pub(crate) fn card_kinds(
                self,
                version: RulesVersion,
            ) -> std::collections::BTreeMap<String, &'static str> {
                let kind = match self {
                    $(Self::$name => <$game as Game>::kind,)+
                };
                self.cards(version).iter().map(|card| (card.id.clone(), kind(card))).collect()
            }

            /// Runs generic code for this game.
            pub fn visit<V: Visitor>(self, visitor: V) -> V::Output {
                match self {
                    $(Self::$name => visitor.visit::<$game>(),)+
                }
            }
        }

        /// A well-formed move of any game.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
        #[serde(untagged)]
        pub enum Move {
            $(#[doc = concat!("A move of `", $id, "`.")] $name(<$game as Game>::Move),)+
        }

        impl Move {
            /// The game that the move belongs to.
            pub const fn game(self) -> GameId {
                match self {
                    $(Self::$name(_) => GameId::$name,)+
                }
            }

            /// Whether part of the move is for its player's eyes only.
            pub fn is_secret(self) -> bool {
                match self {
                    $(Self::$name(play) => <$game>::is_secret(play),)+
                }
            }
        }

        /// A position of any game, as one viewer may see it.
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(tag = "game")]
        pub enum View {
            $(
                #[doc = concat!("A position of `", $id, "`.")]
                #[serde(rename = $id)]
                $name(<$game as Game>::View),
            )+
        }

        impl View {
            /// Reads a view of `game`. Fields that it does not know are ignored.
            pub fn from_json(game: GameId, value: &serde_json::Value) -> Result<Self, Invalid> {
                match game {
                    $(GameId::$name => $crate::json::read(value).map(Self::$name),)+
                }
            }

            /// A whole position under `rules` that looks like this. All that the view does not
            /// show is dealt by `dice`.
            pub fn imagine(&self, rules: &Ruleset, dice: &mut Dice) -> Result<Table, Invalid> {
                match self {
                    $(Self::$name(view) => rules.imagine::<$game>(view, dice),)+
                }
            }

            /// Whether `effect`, of a move from here, shows `seat` something that was hidden.
            pub(crate) fn is_news(&self, effect: &Effect, seat: Seat) -> bool {
                match (self, effect) {
                    $((Self::$name(view), Effect::$name(effect)) => {
                        <$game>::is_news(view, effect, seat)
                    })+
                    _ => true,
                }
            }

            /// The position in a few lines.
            pub fn tell_position(&self) -> Vec<Text> {
                match self {
                    $(Self::$name(view) => <$game>::tell_position(view),)+
                }
            }

            /// A label for a legal move of `seat`, whose view this is. Another game's move has none.
            pub fn tell_move(&self, version: RulesVersion, seat: Seat, play: Move) -> Text {
                match (self, play) {
                    $((Self::$name(view), Move::$name(play)) => {
                        <$game>::tell_move(view, Edition::numbered(version), seat, play)
                    })+
                    _ => Text::default(),
                }
            }

            pub(crate) fn tell_deal(&self, language: Language) -> String {
                match (self, language) {
                    $((Self::$name(view), Language::En) => <$game>::tell_deal(view),)+
                    $((Self::$name(view), Language::Fa) => view.tell_deal_in_persian(),)+
                }
            }
        }

        /// Something that a move of any game caused. Displays as an English sentence.
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(untagged)]
        pub enum Effect {
            $(#[doc = concat!("An effect in `", $id, "`.")] $name(<$game as Game>::Effect),)+
        }

        impl Effect {
            /// The effect as `viewer` may see it.
            pub fn seen_by(&self, viewer: Viewer) -> Self {
                let mut seen = self.clone();
                match &mut seen {
                    $(Self::$name(effect) => <$game>::redact(effect, viewer),)+
                }
                seen
            }

            /// The effect as a sentence.
            pub fn tell(&self, language: Language) -> String {
                match (self, language) {
                    (_, Language::En) => self.to_string(),
                    $((Self::$name(effect), Language::Fa) => effect.persian(),)+
                }
            }

            /// The card that the effect gives to a seat, if statistics count it.
            pub fn acquisition(&self) -> Option<(Seat, &'static str)> {
                match self {
                    $(Self::$name(effect) => <$game>::acquisition(effect),)+
                }
            }

            /// The card that the effect has a seat put into play, and how many copies.
            pub(crate) fn playing(&self) -> Option<(Seat, &'static str, u8)> {
                match self {
                    $(Self::$name(effect) => <$game>::playing(effect),)+
                }
            }
        }

        impl std::fmt::Display for Effect {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$name(effect) => effect.fmt(f),)+
                }
            }
        }

        $(impl Registered for $game {
            const ID: GameId = GameId::$name;

            fn own_move(play: Move) -> Option<Self::Move> {
                if let Move::$name(play) = play { Some(play) } else { None }
            }

            fn any_move(play: Self::Move) -> Move {
                Move::$name(play)
            }

            fn any_view(view: Self::View) -> View {
                View::$name(view)
            }

            fn any_effect(effect: Self::Effect) -> Effect {
                Effect::$name(effect)
            }
        })+
    };
}

pub(crate) use register;
