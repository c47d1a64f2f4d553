//! The server among an operator's other tools: nginx and Prometheus.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::*;

/// nginx with the manual's configuration, in one process that ends when this is dropped.
struct Nginx {
    address: SocketAddr,
    process: Child,
    folder: TempDir,
}

impl Nginx {
    fn before(server: &Server) -> Self {
        let folder = TempDir::new().unwrap();
        let here = folder.path().display().to_string();
        let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
            -keyout key.pem -out fullchain.pem";
        Run::of(Command::new("openssl").args(certify.split(' ')).current_dir(&folder)).ends(0, "");

        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let site = read("docs/nginx.conf")
            .replace("127.0.0.1:8080", &server.address())
            .replace("listen 443", &format!("listen {address}"))
            .replace("/etc/ssl/kharman", &here);
        let buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let buffers = buffers.map(|it| format!("{it}_temp_path {it};")).concat();
        let whole = format!(
            "daemon off; master_process off; pid pid; events {{}}
            http {{ access_log off; {buffers} {site} }}"
        );
        fs::write(folder.path().join("nginx.conf"), whole).unwrap();
        let flags = ["-p", &here, "-c", "nginx.conf", "-e", "stderr"];
        let mut process = Command::new("/usr/sbin/nginx").args(flags).spawn().unwrap();
        eventually("nginx listens", || {
            assert_eq!(process.try_wait().unwrap(), None);
            TcpStream::connect(address).is_ok()
        });
        Self { address, process, folder }
    }

    fn curl(&self, path: &str, flags: &[&str]) -> Command {
        let mut curl = Command::new("curl");
        curl.args(["-sSkN", "--noproxy", "*", "-w", " status %{http_code}"]).args(flags);
        curl.arg(format!("https://{}{path}", self.address)).current_dir(&self.folder);
        curl
    }

    fn ask(&self, path: &str, flags: &[&str]) -> Run {
        Run::of(&mut self.curl(path, flags))
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
#[ignore = "needs nginx"]
fn the_manuals_nginx_passes_bodiless_commands_streams_and_large_bodies_but_not_metrics() {
    let server = Server::start();
    let nginx = Nginx::before(&server);
    let ada = server.player("Ada");
    let game = ada.create(&seats("orchard", &["me", "easy"]));

    let mut follower = nginx.curl(&game.path("/stream"), &[]);
    let mut follower = follower.stdout(Stdio::piped()).spawn().unwrap();
    let mut frames = BufReader::new(follower.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(frames.any(|line| line == "event: match"));
    let resign = ["--http1.1", "-X", "POST", "--oauth2-bearer", &ada.token];
    nginx.ask(&game.path("/resign"), &resign).ends(0, "status 200");
    assert!(frames.any(|line| line == "event: end"));
    assert!(follower.wait().unwrap().success());

    let padded = ada.export(&game).to_string() + &" ".repeat(7 << 20);
    fs::write(nginx.folder.path().join("export.json"), padded).unwrap();
    nginx.ask("/v1/verifications", &["--json", "@export.json"]).ends(0, r#""valid":true"#);
    nginx.ask("/", &[]).ends(0, "status 200");
    for path in ["/metrics", "/%6Detrics"] {
        nginx.ask(path, &[]).ends(0, "status 404");
    }
}

#[test]
#[ignore = "needs nginx"]
fn behind_the_manuals_nginx_each_address_has_its_own_allowance_whatever_it_claims() {
    let flags = ["--rate-limit", "1", "--trusted-proxy", "127.0.0.1"];
    let server = Server::by(kharman(&flags), &Database::fresh());
    let nginx = Nginx::before(&server);
    let ask = |from, claim: u8| {
        let claim = format!("X-Forwarded-For: 192.0.2.{claim}");
        nginx.ask("/v1/keys", &["--interface", from, "-H", &claim])
    };
    assert!((0..200).any(|claim| ask("127.0.0.2", claim).output.ends_with("status 429")));
    ask("127.0.0.3", 0).ends(0, "status 200");
}

#[test]
fn a_proxy_that_is_not_trusted_gets_one_warning_and_an_empty_variable_trusts_none() {
    for (trusted, warnings) in [("", 1), ("192.0.2.9,", 1), ("127.0.0.1", 0)] {
        let mut command = kharman(&[]);
        command.env("KHARMAN_TRUSTED_PROXY", trusted);
        let mut server = Server::by(command, &Database::fresh());
        for caller in ["192.0.2.1", "192.0.2.2"] {
            server.stranger().with("x-forwarded-for", caller).get("/v1/keys").is(200);
        }
        server.stop();
        assert_eq!(server.log().matches("--trusted-proxy").count(), warnings, "{trusted}");
    }
}

#[test]
fn no_other_page_may_read_the_metrics_and_each_series_of_failures_starts_at_zero() {
    let server = Server::start();
    let page = server.stranger().with("origin", "https://example.org");
    for answer in [page.get("/metrics"), page.send("OPTIONS", "/metrics", "")] {
        assert_eq!(answer.header("access-control-allow-origin"), "");
    }
    let escaped = server.raw("GET /%6Detrics HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n");
    assert!(escaped.contains("kharman_") && !escaped.contains("access-control"));
    for source in ["request", "clocks", "reviews", "tail", "ledger", "followers", "wall_clock"] {
        for cause in ["damaged_match", "queue_full", "internal"] {
            let series = format!(r#"failures_total{{source="{source}",cause="{cause}"}}"#);
            assert_eq!(server.metric(&series), 0);
        }
    }
}

#[test]
#[ignore = "needs promtool"]
fn prometheus_reads_the_metrics() {
    let server = Server::start();
    let ada = server.player("Ada");
    ada.play_briefly(&json!({}));
    // Only promtool's import has the parser of Open Metrics, and it needs a time on each sample.
    let timed = |line: &str| format!("{line}{}\n", if line.starts_with('#') { "" } else { " 1" });
    let folder = tempfile::tempdir().unwrap();
    let page: String = ada.get("/metrics").text.lines().map(timed).collect();
    fs::write(folder.path().join("page"), page).unwrap();
    let mut promtool = Command::new("promtool");
    promtool.args(["tsdb", "create-blocks-from", "openmetrics", "page"]).current_dir(&folder);
    Run::of(&mut promtool).ends(0, "NUM SERIES");
}
