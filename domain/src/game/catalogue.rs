//! What a game says about itself, in English and Persian.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::persian_digits;

/// An edition of a game's rules, counted from 1. A released edition never changes.
pub type RulesVersion = u16;

/// A language that the catalogue speaks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Persian.
    Fa,
}

/// The same words in both languages.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Text {
    /// English.
    #[schema(value_type = String)]
    pub en: Cow<'static, str>,
    /// Persian.
    #[schema(value_type = String)]
    pub fa: Cow<'static, str>,
}

impl Text {
    pub(crate) const fn new(en: &'static str, fa: &'static str) -> Self {
        Self { en: Cow::Borrowed(en), fa: Cow::Borrowed(fa) }
    }

    pub(crate) const fn owned(en: String, fa: String) -> Self {
        Self { en: Cow::Owned(en), fa: Cow::Owned(fa) }
    }

    /// Words put together from a card's numbers. The Persian gets Persian digits.
    pub(crate) fn composed(en: String, fa: &str) -> Self {
        Self::owned(en, persian_digits(fa))
    }

    /// The words in one language.
    pub fn in_language(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Fa => &self.fa,
        }
    }
}

/// An id and what to call it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Label {
    /// As it appears in moves, views, options or results.
    pub id: &'static str,
    /// As a player reads it.
    pub name: Text,
}

impl Label {
    pub(crate) const fn new(id: &'static str, en: &'static str, fa: &'static str) -> Self {
        Self { id, name: Text::new(en, fa) }
    }
}

/// A game's title page.
#[derive(Debug)]
pub struct About {
    /// The title.
    pub name: Text,
    /// The game in one line.
    pub summary: Text,
    /// How many may play.
    pub players: RangeInclusive<u8>,
    /// The whole rules in Markdown, one entry for each [`RulesVersion`].
    pub rulebooks: &'static [Text],
    /// What a match may choose.
    pub options: &'static [GameOption],
    /// Where points come from.
    pub sources: &'static [Label],
}

impl About {
    /// The number of each edition, the oldest first.
    pub fn rules_versions(&self) -> impl Iterator<Item = RulesVersion> + use<> {
        (1..).take(self.rulebooks.len())
    }

    /// The edition that is meant when none is named.
    pub fn newest_edition(&self) -> RulesVersion {
        self.rules_versions().last().unwrap_or(1)
    }

    /// The rules of one edition, if the game has it.
    pub fn rulebook(&self, version: RulesVersion) -> Option<&Text> {
        self.rulebooks.get(usize::from(version).checked_sub(1)?)
    }
}

/// One field of a match's `options`: one of `values` if there are any, else a whole number from
/// `min` to `max` if those are given, else true or false.
#[derive(Debug, Serialize, ToSchema)]
pub struct GameOption {
    /// The field's name.
    pub id: &'static str,
    /// What to call it.
    pub name: Text,
    /// What it does.
    pub text: Text,
    /// The values of a choice.
    pub values: &'static [Label],
    /// The least number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<u8>,
    /// The greatest number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<u8>,
}

/// A kind of card or piece, with all that is printed on it.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Card {
    /// As moves and views name it.
    pub id: String,
    /// The deck or supply that it belongs to.
    pub group: &'static str,
    /// How many the game has; absent if they are unlimited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<u8>,
    /// What to call it.
    pub name: Text,
    /// What it does.
    pub text: Text,
    /// Its price, by what it is paid in.
    #[schema(value_type = BTreeMap<String, u8>)]
    pub cost: BTreeMap<&'static str, u8>,
    /// Its other printed numbers, such as `points`.
    #[schema(value_type = BTreeMap<String, u8>)]
    pub numbers: BTreeMap<&'static str, u8>,
    /// What its owner may choose between when using it.
    pub choices: Vec<Label>,
}
