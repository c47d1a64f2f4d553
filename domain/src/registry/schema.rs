//! OpenAPI schemas of the types that span all games, gathered from the registered ones.

use utoipa::openapi::schema::AdditionalProperties;
use utoipa::openapi::{Object, ObjectBuilder, OneOfBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::{Effect, GameId, Move, Options, Registered, View, Visitor};

type Named = Vec<(String, RefOr<Schema>)>;

/// Fetches one of a game's schemas, and the named schemas that it refers to.
#[derive(Clone, Copy)]
enum Part {
    Move,
    View,
    Effect,
    Options,
}

impl Visitor for Part {
    type Output = (RefOr<Schema>, Named);

    fn visit<G: Registered>(self) -> Self::Output {
        fn of<T: ToSchema>() -> (RefOr<Schema>, Named) {
            let mut named = Vec::new();
            T::schemas(&mut named);
            (T::schema(), named)
        }
        match self {
            Self::Move => of::<G::Move>(),
            Self::View => of::<G::View>(),
            Self::Effect => of::<G::Effect>(),
            Self::Options => of::<G::Options>(),
        }
    }
}

impl Part {
    /// The game's object, or each variant of its enum.
    fn objects(self, game: GameId) -> Vec<Object> {
        let schemas = match game.visit(self).0 {
            RefOr::T(Schema::OneOf(union)) => union.items,
            other => vec![other],
        };
        let object = |schema| match schema {
            RefOr::T(Schema::Object(object)) => Some(object),
            _ => None,
        };
        schemas.into_iter().filter_map(object).collect()
    }

    fn union(self, description: &str, adapt: impl Fn(GameId, &mut Object)) -> RefOr<Schema> {
        let mut union = OneOfBuilder::new().description(Some(description));
        for &game in GameId::ALL {
            for mut variant in self.objects(game) {
                adapt(game, &mut variant);
                union = union.item(variant);
            }
        }
        union.into()
    }
}

macro_rules! refers_to_named_schemas {
    ($($name:ident),+) => {$(
        impl ToSchema for $name {
            fn schemas(named: &mut Named) {
                named.extend(GameId::ALL.iter().flat_map(|game| game.visit(Part::$name).1));
            }
        }
    )+};
}

refers_to_named_schemas!(Move, View, Effect, Options);

impl PartialSchema for Move {
    fn schema() -> RefOr<Schema> {
        Part::Move.union("A move. Post one of `legal_moves` back unchanged.", |_, variant| {
            variant.additional_properties = Some(AdditionalProperties::FreeForm(false).into());
        })
    }
}

impl PartialSchema for View {
    fn schema() -> RefOr<Schema> {
        Part::View.union("All that the viewer may see of the position.", |game, view| {
            let tag = ObjectBuilder::new().schema_type(Type::String);
            view.properties.insert("game".into(), tag.enum_values(Some([game.as_str()])).into());
            view.required.push("game".into());
        })
    }
}

impl PartialSchema for Effect {
    fn schema() -> RefOr<Schema> {
        Part::Effect.union("Something that a move caused, as the viewer may see it.", |_, _| {})
    }
}

impl PartialSchema for Options {
    fn schema() -> RefOr<Schema> {
        let of_each_game = GameId::ALL.iter().flat_map(|&game| Part::Options.objects(game));
        let mut options = ObjectBuilder::new()
            .description(Some("The options of all games. A match takes only its own game's."))
            .build();
        options.properties.extend(of_each_game.flat_map(|options| options.properties));
        options.into()
    }
}

impl PartialSchema for GameId {
    fn schema() -> RefOr<Schema> {
        // Not an enum, so that a client stays valid when a game is added.
        ObjectBuilder::new()
            .schema_type(Type::String)
            .description(Some("A game's id, as the catalogue lists it."))
            .examples(GameId::ALL.iter().map(|game| game.as_str()))
            .into()
    }
}

impl ToSchema for GameId {}
