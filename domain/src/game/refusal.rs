//! Why a well-formed move is not legal.

use super::Language;

/// The rule that a move breaks, and how.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason} ({rule})")]
pub struct Refusal {
    /// The rule's id in the rulebook, such as `O5`.
    pub rule: &'static str,
    /// A lower-case English clause, such as "this bid is worth 3 and must reach 5".
    pub reason: String,
    pub(crate) persian: String,
}

impl Refusal {
    /// The reason, as a clause in one language.
    pub fn reason_in(&self, language: Language) -> &str {
        match language {
            Language::En => &self.reason,
            Language::Fa => &self.persian,
        }
    }
}

/// Returns a [`Refusal`] unless the condition holds. The Persian is as `persian!` takes it:
/// `require!(held > 0, "O5", "you hold no {color}", "{color} ندارید", color)`.
macro_rules! require {
    ($condition:expr, $rule:expr, $english:literal, $($persian:tt)+) => {
        if !$condition {
            let (reason, persian) = (format!($english), $crate::game::persian!($($persian)+));
            return Err($crate::game::Refusal { rule: $rule, reason, persian });
        }
    };
}

pub(crate) use require;
