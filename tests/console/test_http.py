"""Who gets in: the operator routes and the chat page's, on two real servers with one store."""

import json
import re
from pathlib import Path

import pytest
import requests

from rasa_ojl.store import operators
from tests.console import stock
from tests.servers import eventually, ojl


@pytest.fixture(scope="module")
def routes():
    """Read from the source, so that a new route is tested without being listed here."""
    source = Path(operators.__file__).parents[1] / "server/api.py"
    found = re.findall(r'@route\("(\w+)", f?"(.+)"\)', source.read_text())
    assert len(found) == source.read_text().count("@route(") > 20
    return [(method, path.replace("{ID}", "999999")) for method, path in found]


def call(server, method, path, token=None, headers=(), **more):
    headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
    return requests.request(method, f"{server.url}/ojl{path}", headers=headers, timeout=60, **more)


def chat(server, path, session=None, status=200, headers=(), **body):
    reply = call(server, "POST", f"/chat/{path}", session, headers, json=body)
    assert reply.status_code == status, reply.text
    return reply.json()


def start(server, token=None):
    return chat(server, "session", token)["session"]


def waiting(server, question):
    session = start(server)
    said = chat(server, "messages", session, text=question)
    assert "a person" in said["replies"][0]["text"]
    (ticket,) = [each for each in server.api("tickets") if each["question"] == question]
    assert ticket["sender"] not in json.dumps([session, said])
    return session, ticket


def test_every_route_refuses_a_missing_or_wrong_token(server, routes):
    session = start(server)
    for method, path in routes:
        for token in (None, "wrong", session):
            assert call(server, method, f"/api{path}", token).status_code == 401, path
        by_url = call(server, method, f"/api{path}", params={"token": server.token})
        assert by_url.status_code == 401


@pytest.mark.parametrize(
    "headers",
    [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "null"}]
    + [{"Origin": "https://elsewhere.example"}],
)
def test_every_post_from_another_site_is_refused(server, routes, headers):
    posts = [f"/api{path}" for method, path in routes if method == "POST"]
    for path in [*posts, "/chat/session", "/chat/messages", "/chat/mail"]:
        assert call(server, "POST", path, server.token, headers).status_code == 403, path


def test_every_route_is_documented(routes):
    manual = (Path(__file__).parents[2] / "docs/console.md").read_text()
    missing = [path for m, path in routes if f"`{m} {path.replace('999999', 'ID')}" not in manual]
    assert not missing


@pytest.mark.parametrize(
    "body",
    ["", "[", "[]", '{"txet": 1}', '{"at": NaN}', '{"spans": [[1]]}', '{"text": "\\ud800\\u0000"}']
    + ['{"keep": [1e40]}', '{"pick": 1, "also": [99999999999999999999]}', '{"into": -1}'],
)
def test_a_bad_body_gets_one_line(server, routes, body):
    for path in (path for method, path in routes if method == "POST"):
        reply = call(server, "POST", f"/api{path}", server.token, data=body)
        assert reply.status_code == 400 and "\n" not in reply.json()["error"], path


def test_only_our_own_files_are_served_under_a_strict_policy(server):
    for path in ("", "/", "/chat", "/static/console.js"):
        reply = call(server, "GET", path)
        policy = reply.headers["Content-Security-Policy"]
        assert reply.ok and "default-src 'none'" in policy and "unsafe" not in policy
        again = call(server, "GET", path, headers={"If-None-Match": reply.headers["ETag"]})
        assert again.status_code == 304
    for name in ("..%2Fchat.py", "pages.py", "%00"):
        assert call(server, "GET", f"/static/{name}").status_code == 404


def test_nobody_else_can_read_or_enter_a_chat(server):
    session, ticket = waiting(server, "which pan should I buy?")
    server.api(f"tickets/{ticket['id']}/answer", {"text": "For your eyes only."})
    (reply,) = chat(server, "mail", session)["mail"]
    stranger = start(server)
    assert chat(server, "mail", stranger, seen=[reply["id"]]) == {"mail": [], "ticket": None}
    chat(server, "mail", stranger, 400, sender=ticket["sender"])
    head, claims, signature = session.split(".")
    spliced = f"{head}.{claims}.{stranger.split('.')[2]}"
    for forged in (None, ticket["sender"], server.token, spliced, f"{head}.{claims}.", "é.é.é"):
        chat(server, "mail", forged, 401)
    for more in ({}, {"input_channel": "ojl"}):
        assert server.send(ticket["sender"], "it is me again", **more) == []
    assert "it is me again" not in json.dumps(server.api(f"tickets/{ticket['id']}"))
    assert chat(server, "mail", session)["mail"] == [reply]


def test_a_chat_moves_between_replicas_and_a_reply_waits_until_it_is_seen(replicas):
    one, other = replicas
    session, ticket = waiting(one, "what does it mean to fold?")
    one.api(f"tickets/{ticket['id']}/answer", {"text": "Stir it less.", "close": True})
    (reply,) = chat(other, "mail", session)["mail"]
    assert reply["text"] == "Stir it less." and chat(one, "mail", session)["mail"] == [reply]
    after = chat(other, "messages", session, text="hello", seen=[reply["id"]])
    assert after["replies"] and "Stir it less." not in json.dumps(after)
    assert chat(one, "mail", session, seen=[reply["id"]])["mail"] == []
    texts = [event.get("text") for event in one.tracker(ticket["sender"])["events"]]
    assert texts.count("Stir it less.") == 1


def test_the_chat_opens_no_door_that_was_shut(replicas, token):
    one, without_rest = replicas
    chat(without_rest, "session", status=401)
    for headers in ({"X-Forwarded-For": "127.0.0.1"}, {"Host": "shop.example"}):
        chat(one, "session", status=401, headers=headers)
        chat(one, "session", token, headers=headers)
    assert chat(without_rest, "messages", start(without_rest, token), text="hello")["replies"]


def test_the_chat_has_limits(server):
    session = start(server)
    chat(server, "messages", session, 413, text="a" * 1001)
    for _ in range(29):
        chat(server, "messages", session, 400, text=" ")
    assert "Wait" in chat(server, "messages", session, 429, text="hello")["error"]
    assert chat(server, "messages", start(server), text="hello")["replies"]


def test_operators_are_added_and_removed_while_it_runs(server, store):
    def status(token):
        return call(server, "GET", "/api/summary", token).status_code

    old = server.json("operators", "--add", " Zoë  Q ")
    assert old["name"] == "Zoë Q" and status(old["token"]) == 200
    (lesson,) = stock.correct(store, "una", stock.Mention("samphire", "ingredient"))
    call(server, "POST", f"/api/lessons/{lesson}/approve", old["token"]).raise_for_status()
    assert "--yes" in ojl(server.folder, "operators", "--add", "zoë q", check=False).stderr
    new = server.json("operators", "--add", "zoë q", "--yes")
    assert (new["name"], status(old["token"]), status(new["token"])) == ("Zoë Q", 401, 200)
    assert "Zoë Q" in server.ojl("operators").stdout
    server.ojl("operators", "--remove", "ZOË Q", "--yes")
    assert status(new["token"]) == 401 and stock.row(store, lesson).approved_by == "Zoë Q"


def test_an_edit_a_merge_and_an_end_reach_the_other_replica(replicas, store, token):
    one, other = replicas

    def reply():
        said = chat(other, "messages", start(other, token), text="how do I clean a cast iron pan?")
        return said["replies"][0]["text"]

    first = stock.answer(store, "how do I clean a cast iron pan?", "With vinegar.")
    second = stock.answer(store, "what shifts rust?", "Citric acid does it.")
    assert reply() == "With vinegar."
    assert one.api(f"lessons/{first}/edit", {"text": "With white vinegar."})["id"] == first
    assert reply() == "With white vinegar."
    assert one.api(f"lessons/{first}/merge", {"into": second})["questions"] == 1
    assert reply() == "Citric acid does it."
    one.api(f"lessons/{second}/expire", {"at": one.api("summary")["now"] + 2})
    eventually(lambda: stock.row(store, second).status == "withdrawn")
    assert "a person" in reply()
