//! `kharman token`.

use std::io::Write;
use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use kharman_domain::app::Tokens;
use kharman_domain::player::PlayerId;
use kharman_infra::SystemRandomness;

use super::maintain::DatabaseUrl;

#[derive(Args)]
pub(super) struct Token {
    /// The player's id
    player: PlayerId,
    #[command(flatten)]
    database: DatabaseUrl,
}

impl Token {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = Arc::new(self.database.open().await?);
        let token = Tokens::new(&store, Arc::new(SystemRandomness)).recover(self.player).await;
        store.close().await;
        Ok(writeln!(out, "{}", token.context("cannot make a token")?)?)
    }
}
