//! The games. Each is one folder here and one line below.

mod orchard;

crate::registry::register! {
    "orchard" => Orchard(orchard::Orchard),
}
