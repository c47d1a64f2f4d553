//! The games. Each is one folder here and one registration below.

mod keyflower;
mod orchard;
mod seasons_of_rice;
mod villagers;

crate::registry::register! {
    "orchard" => Orchard(orchard::Orchard),
    "seasons_of_rice" => SeasonsOfRice(seasons_of_rice::SeasonsOfRice),
    "villagers" => Villagers(villagers::Villagers),
    "keyflower" => Keyflower(keyflower::Keyflower),
}
