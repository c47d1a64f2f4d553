//! The signing key, which lives in the database so that all nodes share it.

use kharman_domain::app::Signer;

use crate::Ed25519Signer;
use crate::sql::SqlStore;
use crate::sql::db::{Result, StoreError, params, sql};

impl SqlStore {
    /// The newest signing key. The first node to ask makes one.
    pub async fn signer(&self) -> Result<Ed25519Signer> {
        if let Some(newest) = self.signers().await?.pop() {
            return Ok(newest);
        }
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(std::io::Error::other)?;
        let insert = "INSERT INTO signing_keys (number, seed) VALUES (1, $1)
            ON CONFLICT DO NOTHING RETURNING number";
        if !self.database.write().await?.fetch(sql(insert, params![&seed])).await?.is_empty() {
            tracing::warn!(
                database = self.database.location(),
                key = %Ed25519Signer::new(&seed).key(),
                "made a new database and signing key; if you expected old data, check --database-url",
            );
        }
        self.signers().await?.pop().ok_or_else(|| StoreError::Damaged("seed".to_owned()))
    }

    pub(crate) async fn signers(&self) -> Result<Vec<Ed25519Signer>> {
        let query = sql("SELECT seed FROM signing_keys ORDER BY number", []);
        let rows = self.database.fetch(query).await?;
        rows.iter().map(|row| Ok(Ed25519Signer::new(&row.bytes("seed")?))).collect()
    }
}
