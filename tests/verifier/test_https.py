"""`kharman audit --server` speaks HTTPS, and checks the certificate."""

import shlex
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import KHARMAN

CERTIFY = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1
    -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false
    -keyout key.pem -out certificate.pem"""


@pytest.fixture
def https(server, tmp_path):
    """The server's address behind TLS."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = server.fetch(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    subprocess.run(shlex.split(CERTIFY), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever).start()
        yield f"https://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


@pytest.mark.usefixtures("exports")
def test_only_a_trusted_certificate_is_accepted(https, key, tmp_path):
    def audit(*flags):
        command = [KHARMAN, "audit", "--server", https, "--mirror", "mirror", *flags]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    status, said = audit()
    assert (status, "certificate" in said) == (2, True), said
    status, said = audit("--ca-file", "certificate.pem")
    assert (status, said.endswith(f"signed by {key}\n")) == (0, True), said
