//! `kharman token`.

use std::io::Write;

use anyhow::Context;
use clap::Args;
use kharman_domain::app::recover_token;
use kharman_domain::player::PlayerId;

use super::maintain::DatabaseUrl;
use crate::node::environment;

#[derive(Args)]
pub(super) struct Token {
    /// The player's id
    player: PlayerId,
    #[command(flatten)]
    database: DatabaseUrl,
}

impl Token {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = self.database.open().await?;
        let token = recover_token(&store, &environment(), self.player).await;
        store.close().await;
        Ok(writeln!(out, "{}", token.context("cannot make a token")?)?)
    }
}
