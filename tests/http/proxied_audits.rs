//! How `kharman audit --server` reaches a server, and what it keeps to itself.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

use tempfile::TempDir;

use crate::support::*;

/// A name for this machine that an audit does not know as one, and so asks a proxy for.
const HOST: &str = "kharman.localhost";

fn audit(url: &str, mirror: &TempDir, variables: &[(&str, &str)]) -> Command {
    let mut command = kharman(&["audit", "--server", url]);
    command.arg("--mirror").arg(mirror.path()).env_clear().envs(variables.iter().copied());
    command
}

fn take(socket: &mut TcpStream, count: impl Into<usize>) -> Vec<u8> {
    let mut bytes = vec![0; count.into()];
    socket.read_exact(&mut bytes).unwrap();
    bytes
}

/// A proxy of RFC 1928 that leads to `server`, with the names that it was asked for.
fn socks_to(server: String) -> (String, mpsc::Receiver<Vec<u8>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (tell, names)) =
        (format!("socks5://{}", listener.local_addr().unwrap()), mpsc::channel());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let methods = take(&mut client, 2_u8)[1];
            take(&mut client, methods);
            client.write_all(&[5, 0]).unwrap();
            let request = take(&mut client, 5_u8);
            assert_eq!(request[..4], [5, 1, 0, 3], "it asks for a name, not for an address");
            tell.send(take(&mut client, request[4])).unwrap();
            take(&mut client, 2_u8);
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            let server = TcpStream::connect(&server).unwrap();
            for ends in [[&client, &server], [&server, &client]] {
                let [mut from, mut to] = ends.map(|it| it.try_clone().unwrap());
                thread::spawn(move || {
                    io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Both))
                });
            }
        }
    });
    (url, names)
}

#[test]
fn a_socks_proxy_is_used_and_looks_the_name_up_and_a_malformed_one_is_refused() {
    let (server, mirror) = (Server::start(), TempDir::new().unwrap());
    server.player("Ada").play_briefly(&json!({}));
    let url = format!("http://{}", server.address().replace("127.0.0.1", HOST));
    let (proxy, names) = socks_to(server.address());
    Run::of(&mut audit(&url, &mirror, &[("ALL_PROXY", &proxy)])).ends(0, "valid: 1 match");
    assert_eq!(names.try_recv().unwrap(), HOST.as_bytes());

    let mistyped = proxy.replace("socks5://", "sock5://ada:hunter2@");
    let refusal = Run::of(&mut audit(&url, &mirror, &[("ALL_PROXY", &mistyped)]));
    assert!(!refusal.ends(2, "ALL_PROXY: expected a proxy").output.contains("hunter2"));
}

#[test]
fn the_proxy_for_https_wins_over_the_one_for_all() {
    let (listener, mirror) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
    let own = listener.local_addr().unwrap();
    let (https, all) = (format!("http://{own}"), format!("socks5h://{own}"));
    let url = format!("https://{HOST}:{}", own.port());
    let mut command = audit(&url, &mirror, &[("HTTPS_PROXY", &https), ("ALL_PROXY", &all)]);
    let mut auditor = command.stderr(Stdio::null()).spawn().unwrap();
    let opening = take(&mut listener.accept().unwrap().0, 3_u8);
    auditor.kill().and_then(|()| auditor.wait()).unwrap();
    assert_eq!(opening, b"CON", "a CONNECT, and no greeting of SOCKS or TLS");
}

#[test]
fn a_password_in_the_servers_address_is_never_printed() {
    let (server, mirror) = (Server::start(), TempDir::new().unwrap());
    let address = server.address();
    let relay = Relay::to(&server, |_, _| Some(Relay::answer(401, "", "")));
    for (url, saying) in [
        (format!("http://ada:hunter2@{}", relay.address()), format!("http://{}/", relay.address())),
        (format!("http://{address}/hunter2@{address}"), "expected an address".to_owned()),
    ] {
        let run = Run::of(&mut audit(&url, &mirror, &[])).ends(2, &saying);
        assert!(!run.output.contains("hunter2"), "{run:?}");
    }
}
