//! Reading a PostgreSQL URL and the `PG…` variables as `psql` would. The driver alone passes over
//! whatever it does not know, and so would connect with less protection than was asked for.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use url::Url;

use super::tls::Tls;
use crate::sql::db::{Result, StoreError};

/// The variables that ask for protection, and the parameters that they stand for.
const VARIABLES: [(&str, &str); 14] = [
    ("PGREQUIRESSL", "requiressl"),
    ("PGSSLMODE", "sslmode"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGSSLCERTMODE", "sslcertmode"),
    ("PGSSLNEGOTIATION", "sslnegotiation"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGTARGETSESSIONATTRS", "target_session_attrs"),
    ("PGSERVICE", "service"),
];

/// A parameter of the URL wins over its `variable`.
pub(super) fn parse(
    text: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<PgConnectOptions> {
    let mut url = Url::parse(text).map_err(|why| StoreError::Url(why.to_string()))?;
    let given = parameters(url.query().unwrap_or_default())?;
    url.set_query(None);
    let mut tls = Tls::default();
    let mut take = |name: &str, value: &str| {
        match for_the_driver(name, value)? {
            Some(("sslmode" | "ssl-mode", mode)) => tls.mode = Some(mode.to_owned()),
            Some(("sslrootcert" | "ssl-root-cert" | "ssl-ca", file)) => {
                tls.root_certificate = Some(file.to_owned()).filter(|it| !it.is_empty());
            }
            Some((name, value)) => _ = url.query_pairs_mut().append_pair(name, value),
            None => {}
        }
        Ok::<_, StoreError>(())
    };
    for (source, name) in VARIABLES {
        let is_given = given.iter().any(|(given, _)| given == name);
        if let Some(value) = variable(source).filter(|it| !it.is_empty() && !is_given) {
            take(name, &value).map_err(|_| StoreError::Variable(source))?;
        }
    }
    given.iter().try_for_each(|(name, value)| take(name, value))?;
    tls.apply(PgConnectOptions::from_url(&url)?, variable("HOME").map(PathBuf::from).as_deref())
}

/// Unlike in a web form, a `+` is no space.
fn parameters(query: &str) -> Result<Vec<(String, String)>> {
    let decode = |text| match percent_decode_str(text).decode_utf8() {
        Ok(text) => Ok(text.into_owned()),
        Err(_) => Err(StoreError::Url("a parameter is not UTF-8".to_owned())),
    };
    let pairs = query.split('&').filter(|pair| !pair.is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(|(name, value)| Ok((decode(name)?, decode(value)?))).collect()
}

/// A parameter as the driver knows it, or nothing if no protection is lost without it.
fn for_the_driver<'a>(name: &'a str, value: &'a str) -> Result<Option<(&'a str, &'a str)>> {
    let refusal = match (name, value) {
        ("ssl", "true") | ("requiressl", "1") => return Ok(Some(("sslmode", "require"))),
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
            | "sslrootcert"
            | "ssl-root-cert"
            | "ssl-ca"
            | "sslcert"
            | "ssl-cert"
            | "sslkey"
            | "ssl-key"
            | "statement-cache-capacity",
            _,
        ) => return Ok(Some((name, value))),
        _ if name.starts_with("options[") => return Ok(Some((name, value))),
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
        | ("requiressl", "0")
        | ("sslcertmode", "allow")
        | ("sslnegotiation", "postgres")
        | ("ssl_min_protocol_version", "TLSv1" | "TLSv1.1" | "TLSv1.2")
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

    fn read_with(query: &str, variables: &[(&str, &str)]) -> Result<String, String> {
        let variable = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned());
        let options = parse(&format!("postgres://ada@localhost/kharman?{query}"), variable);
        options.map(|it| format!("{:?}", it.get_ssl_mode())).map_err(|error| error.to_string())
    }

    fn read(query: &str) -> Result<String, String> {
        read_with(query, &[])
    }

    #[test]
    fn a_demand_for_tls_is_read_as_psql_reads_it() {
        assert_eq!(read("ssl=true").unwrap(), "Require");
        assert_eq!(read("sslmode=allow").unwrap(), "Prefer");
        assert_eq!(read("sslmode=disable&channel_binding=prefer&keepalives=1").unwrap(), "Disable");
        assert_eq!(read("host=/run/postgresql&sslmode=verify-full").unwrap(), "Disable");
        assert!(read("ssl=true&sslrootcert=no.pem").unwrap_err().starts_with("no.pem"));
    }

    #[test]
    fn a_root_certificate_always_means_that_the_host_is_checked() {
        for mode in ["", "sslmode=allow", "sslmode=prefer", "ssl=true", "sslmode=verify-ca"] {
            for root in ["Cargo.toml", "system"] {
                assert_eq!(read(&format!("{mode}&sslrootcert={root}")).unwrap(), "VerifyFull");
                assert_eq!(read_with(mode, &[("PGSSLROOTCERT", root)]).unwrap(), "VerifyFull");
            }
        }
        assert_eq!(read("sslmode=verify-ca").unwrap(), "VerifyFull");
        assert!(read("sslmode=disable&sslrootcert=system").unwrap_err().contains("drop one"));
    }

    #[test]
    fn a_variable_is_honoured_or_refused_unless_the_url_overrides_it() {
        assert_eq!(read_with("", &[("PGREQUIRESSL", "1"), ("PGSSLMODE", "")]).unwrap(), "Require");
        for (name, _) in VARIABLES.into_iter().filter(|(name, _)| *name != "PGSSLROOTCERT") {
            assert!(read_with("", &[(name, "strict")]).unwrap_err().contains(name), "{name}");
        }
        let variables = [("PGSSLMODE", "verify_full"), ("PGCHANNELBINDING", "require")];
        let overridden = read_with("sslmode=require&channel_binding=prefer", &variables);
        assert_eq!(overridden.unwrap(), "Require");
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
