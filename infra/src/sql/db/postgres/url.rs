//! Reading a PostgreSQL URL as `psql` would. The driver alone passes over any parameter that it
//! does not know, and so would connect with less protection than was asked for.

use std::env;
use std::path::PathBuf;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::sql::db::{Result, StoreError};

const ROOT_CERTIFICATE: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];

pub(crate) fn parse(text: &str) -> Result<PgConnectOptions> {
    let given = Url::parse(text).map_err(|why| StoreError::Url(why.to_string()))?;
    let mut url = given.clone();
    url.set_query(None);
    let mut root_certificate = env::var("PGSSLROOTCERT").is_ok();
    for (name, value) in given.query_pairs() {
        if let Some((name, value)) = for_the_driver(&name, &value)? {
            url.query_pairs_mut().append_pair(name, value);
        }
        root_certificate |= ROOT_CERTIFICATE.contains(&&*name);
    }
    let mut options = PgConnectOptions::from_url(&url)?;
    if root_certificate && matches!(options.get_ssl_mode(), PgSslMode::Require) {
        options = options.ssl_mode(PgSslMode::VerifyCa);
    }
    if matches!(options.get_ssl_mode(), PgSslMode::VerifyCa | PgSslMode::VerifyFull) {
        // The driver would not say which file it misses.
        for (_, file) in url.query_pairs().filter(|(name, _)| ROOT_CERTIFICATE.contains(&&**name)) {
            let path = PathBuf::from(&*file);
            path.metadata().map_err(|cause| StoreError::File { path, cause })?;
        }
    }
    Ok(options)
}

/// A parameter as the driver knows it, or nothing if no protection is lost without it.
fn for_the_driver<'a>(name: &'a str, value: &'a str) -> Result<Option<(&'a str, &'a str)>> {
    let refusal = match (name, value) {
        ("ssl", "true") => return Ok(Some(("sslmode", "require"))),
        (
            "host"
            | "hostaddr"
            | "port"
            | "dbname"
            | "user"
            | "password"
            | "application_name"
            | "options"
            | "sslmode"
            | "ssl-mode"
            | "sslcert"
            | "ssl-cert"
            | "sslkey"
            | "ssl-key"
            | "statement-cache-capacity",
            _,
        ) => return Ok(Some((name, value))),
        _ if ROOT_CERTIFICATE.contains(&name) || name.starts_with("options[") => {
            return Ok(Some((name, value)));
        }
        (
            "connect_timeout"
            | "keepalives"
            | "keepalives_idle"
            | "keepalives_interval"
            | "keepalives_count"
            | "tcp_user_timeout"
            | "client_encoding"
            | "fallback_application_name"
            | "sslcompression"
            | "sslsni"
            | "sslpassword",
            _,
        )
        | ("channel_binding" | "gssencmode", "disable" | "prefer")
        | ("target_session_attrs", "any" | "read-write" | "primary") => return Ok(None),
        ("ssl" | "channel_binding" | "gssencmode" | "target_session_attrs", _) => {
            format!("this value of `{name}` is not supported; for TLS, set `sslmode`")
        }
        // A password with a `?` or an `&` in it puts its own tail where a name should be.
        _ if value.is_empty() || value.contains('@') || !is_a_word(name) => {
            "a parameter is malformed; percent-encode the password".to_owned()
        }
        _ => format!("the parameter `{name}` is not supported"),
    };
    Err(StoreError::Url(refusal))
}

fn is_a_word(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(query: &str) -> Result<String, String> {
        let options = parse(&format!("postgres://ada@localhost/kharman?{query}"));
        options.map(|it| format!("{:?}", it.get_ssl_mode())).map_err(|error| error.to_string())
    }

    #[test]
    fn a_demand_for_tls_is_read_as_psql_reads_it() {
        assert_eq!(read("ssl=true").unwrap(), "Require");
        assert_eq!(read("sslmode=require&sslrootcert=Cargo.toml").unwrap(), "VerifyCa");
        assert_eq!(read("sslrootcert=Cargo.toml&sslmode=verify-full").unwrap(), "VerifyFull");
        assert_eq!(read("sslmode=disable&channel_binding=prefer&keepalives=1").unwrap(), "Disable");
        assert!(read("ssl=true&sslrootcert=no.pem").unwrap_err().starts_with("no.pem"));
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name_and_without_its_value() {
        for name in ["channel_binding", "gssencmode", "ssl", "sslcrl", "sslMode", "passwd"] {
            let refusal = read(&format!("{name}=hunter2")).unwrap_err();
            assert!(refusal.contains(&format!("`{name}`")) && !refusal.contains("hunter2"));
        }
        for query in ["password=a&hunter", "password=a&hunter2=b", "hunter=b@localhost/kharman"] {
            assert!(!read(query).unwrap_err().contains("hunter"));
        }
    }
}
