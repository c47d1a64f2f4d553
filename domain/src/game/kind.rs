//! Kinds of card, good or worker: one byte each, named by a stable id.

/// A closed set of kinds, in table order.
pub(crate) trait Kind: Copy + Default + Eq + 'static {
    const ALL: &'static [Self];

    /// The position in [`Kind::ALL`].
    fn index(self) -> usize;

    /// The name on the wire.
    fn id(self) -> &'static str;

    fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        Self::ALL.iter().copied()
    }
}

/// Declares a [`Kind`]. The name after `as` is its schema's, and must be unique among all games.
/// It displays as its id with spaces for underscores.
macro_rules! kinds {
    ($(#[$meta:meta])* $vis:vis enum $name:ident as $schema:ident {
        $first:ident = $first_id:tt $(, $variant:ident = $id:tt)* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[schema(as = $schema)]
        $vis enum $name {
            #[default]
            #[serde(rename = $first_id)]
            $first,
            $(#[serde(rename = $id)] $variant,)*
        }

        impl $crate::game::Kind for $name {
            const ALL: &'static [Self] = &[Self::$first $(, Self::$variant)*];

            fn index(self) -> usize {
                self as usize
            }

            fn id(self) -> &'static str {
                match self {
                    Self::$first => $first_id,
                    $(Self::$variant => $id,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&$crate::game::Kind::id(*self).replace('_', " "))
            }
        }
    };
}

pub(crate) use kinds;
