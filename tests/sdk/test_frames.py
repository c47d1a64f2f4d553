"""httpx-sse makes an event of every frame, and finds a name and JSON in each."""

import httpx_sse
from installed import ME, create
from server import Server


def test_a_quiet_stream_gives_its_cursor_in_a_frame_of_its_own(server: Server) -> None:
    token = server.register("Roya")

    def first_frame(cursor: str) -> httpx_sse.ServerSentEvent:
        headers = {"Authorization": f"Bearer {token}", "Last-Event-ID": cursor}
        path = "/v1/players/me/stream"
        with httpx_sse.connect_sse(server.http, "GET", path, headers=headers) as source:
            return next(source.iter_sse())

    quiet = first_frame("")
    assert (quiet.event, quiet.json(), quiet.retry) == ("cursor", {}, 1000)
    match = create(server, token, ME, ME)
    server.call("resign_match", token, {"seat": 0}, id=match)
    # Only a cursor brings a match that is over.
    missed = first_frame(quiet.id)
    assert (missed.event, missed.json()["id"], missed.retry) == ("match", match, 1000)


def test_the_stream_of_a_match_has_json_in_every_event(server: Server) -> None:
    token = server.register("Roya")
    match = create(server, token, ME, ME)
    with httpx_sse.connect_sse(server.http, "GET", f"/v1/matches/{match}/stream?after=2") as source:
        server.call("resign_match", token, {"seat": 0}, id=match)
        frames = [(it.event, it.json().get("seq")) for it in source.iter_sse()]
    assert frames[0] == ("heartbeat", None)
    news = [it for it in frames if it[0] != "heartbeat"]
    assert news == [("event", 3), ("event", 4), ("match", 4), ("end", None)]
