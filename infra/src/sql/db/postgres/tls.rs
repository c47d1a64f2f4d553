//! How much TLS a connection to PostgreSQL insists on.
//!
//! The driver trusts the public authorities beside any root certificate that it is given. Without
//! a check of the host's name, anyone's public certificate would pass, so every check includes it.

use std::path::{Path, PathBuf};

use sqlx::postgres::{PgConnectOptions, PgSslMode};

use crate::sql::db::{Result, StoreError};

/// What the URL or the environment asks for.
#[derive(Default)]
pub(super) struct Tls {
    pub(super) mode: Option<String>,
    pub(super) root_certificate: Option<String>,
}

impl Tls {
    /// As psql does, it also looks for a root certificate in the user's `home`.
    pub(super) fn apply(
        self,
        options: PgConnectOptions,
        home: Option<&Path>,
    ) -> Result<PgConnectOptions> {
        let refusal = |why: &str| StoreError::Url(why.to_owned());
        let mode = self.mode.map_or(Ok(PgSslMode::Prefer), |mode| mode.parse()).map_err(|_| {
            refusal(
                "`sslmode`, or PGSSLMODE, is disable, allow, prefer, require, verify-ca or \
                verify-full",
            )
        })?;
        // PostgreSQL offers no TLS on a Unix socket, and psql asks for none.
        if options.get_socket().is_some() || options.get_host().starts_with('/') {
            return Ok(options.ssl_mode(PgSslMode::Disable));
        }
        let at_home = |name| Some(home?.join(".postgresql").join(name)).filter(|it| it.exists());
        let root = match (mode, self.root_certificate) {
            (PgSslMode::Disable, None) => return Ok(options.ssl_mode(mode)),
            (PgSslMode::Disable, Some(_)) => {
                return Err(refusal("`sslmode=disable` cannot check a root certificate; drop one"));
            }
            (_, given) => given.map(PathBuf::from).or_else(|| at_home("root.crt")),
        };
        let options = match (mode, root) {
            // The driver would take `allow` for `disable`.
            (PgSslMode::Allow | PgSslMode::Prefer, None) => {
                return Ok(options.ssl_mode(PgSslMode::Prefer));
            }
            (PgSslMode::Require, None) => return Ok(options.ssl_mode(mode)),
            (_, Some(path)) if path != Path::new("system") => {
                // The driver would not say which file it misses.
                path.metadata().map_err(|cause| StoreError::File { path: path.clone(), cause })?;
                tracing::info!(root = %path.display(), "PostgreSQL must show a valid certificate");
                options.ssl_root_cert(path)
            }
            _ => options.ssl_root_cert_from_pem(Vec::new()),
        };
        if at_home("root.crl").is_some() {
            return Err(refusal(
                "~/.postgresql/root.crl revokes certificates, which is not supported",
            ));
        }
        Ok(options.ssl_mode(PgSslMode::VerifyFull))
    }
}
