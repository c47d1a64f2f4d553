//! Why a well-formed move is not legal.

/// The rule that a move breaks, and how.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason} ({rule})")]
#[non_exhaustive]
pub struct Refusal {
    /// The rule's id in the rulebook, such as `O5`.
    pub rule: &'static str,
    /// A lower-case English clause, such as "this bid is worth 3 and must reach 5".
    pub reason: String,
}

/// Returns a [`Refusal`] unless the condition holds: `require!(held >= 2, "O5", "you hold {held}")`.
macro_rules! require {
    ($condition:expr, $rule:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::game::Refusal { rule: $rule, reason: format!($($reason)+) });
        }
    };
}

pub(crate) use require;
