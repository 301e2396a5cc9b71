"""Starts the cooking assistant and plays a real conversation through it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

FOLDER = Path(".demo")
RASA = str(Path(sys.executable).with_name("rasa"))
# A request, the right reading, and the correction. The first one that is misread is shown.
REQUESTS = [
    ("I want a cake, eggs and I are not friends", "no eggs (ingredient)", "No, without eggs"),
    ("A soup please, mushrooms are my enemy", "no mushrooms (ingredient)", "No, without mushrooms"),
    ("I want a hogmanay cake", "hogmanay (event)", "hogmanay is an event"),
    ("Find me a songkran salad", "songkran (event)", "songkran is an event"),
]
QUESTION = "What's wrong with my dough? It never rises."
ANSWER = "The yeast is probably old. Test it in warm water: it should foam within ten minutes."


def main() -> None:
    if not (FOLDER / "config.yml").exists():
        subprocess.run([f"{RASA}-ojl", "init", FOLDER], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(FOLDER / ".ojl", ignore_errors=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    print("Starting the cooking assistant. The first time, it trains for about a minute.")
    with (FOLDER / "server.log").open("w") as log:
        command = [RASA, "ojl", "run", "--port", str(port)]
        server = subprocess.Popen(
            command, cwd=FOLDER, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        url = f"http://127.0.0.1:{port}"
        wait_for(server, url)
        show_correction(url)
        show_handoff(url)
        token = "$OJL_TOKEN" if os.environ.get("OJL_TOKEN") else f"in {FOLDER}/.ojl/token"
        print(f"\nConsole: {url}/ojl (token {token})\nChat:    {url}/ojl/chat")
        if sys.stdin.isatty() and sys.stdout.isatty():
            chat(url)
    finally:
        server.terminate()
        server.wait()


def wait_for(server: subprocess.Popen, url: str) -> None:
    while server.poll() is None:
        try:
            requests.get(url, timeout=60)
            return
        except requests.ConnectionError:
            time.sleep(0.5)
    sys.exit((FOLDER / "server.log").read_text()[-2000:])


def send(url: str, sender: str, text: str) -> list[dict]:
    body = {"sender": sender, "message": text}
    return requests.post(f"{url}/webhooks/rest/webhook", json=body, timeout=60).json()


def say(url: str, sender: str, text: str) -> str:
    replies = [message["text"] for message in send(url, sender, text)]
    print(f"{sender:>9}: {text}", *(f"{'bot':>9}: {reply}" for reply in replies), sep="\n")
    return " ".join(replies)


def show_correction(url: str) -> None:
    print("\nA correction holds from the next message\n")
    for number, (request, right, correction) in enumerate(REQUESTS):
        reading = send(url, f"trial-{number}", request)[0]["text"]
        if reading.startswith("I understood") and right not in reading:
            say(url, "cook", request)
            say(url, "cook", correction)
            if right not in say(url, "cook", request):
                sys.exit("The correction did not hold.")
            return
    print("This model read every one of the demo's requests correctly.")


def show_handoff(url: str) -> None:
    print("\nA person answers once, and the assistant knows from then on\n")
    say(url, "baker", QUESTION)
    token = os.environ.get("OJL_TOKEN") or (FOLDER / ".ojl/token").read_text().strip()
    headers = {"Authorization": f"Bearer {token}"}
    tickets = requests.get(f"{url}/ojl/api/tickets", headers=headers, timeout=60).json()
    ticket = next(str(each["id"]) for each in tickets if each["sender"] == "baker")
    print(f'{"operator":>9}: $ rasa ojl answer {ticket} "{ANSWER}" --teach --yes')
    command = [RASA, "ojl", "answer", ticket, ANSWER, "--teach", "--yes"]
    subprocess.run(command, cwd=FOLDER, check=True, capture_output=True)
    say(url, "baker", "Thanks")
    if ANSWER not in say(url, "neighbour", QUESTION):
        sys.exit("The taught answer was not given.")


def chat(url: str) -> None:
    print("\nYour turn. A number presses a button; Ctrl-D stops.")
    buttons: list[dict] = []
    try:
        while True:
            text = input(f"{'you':>9}: ").strip()
            pressed = text.isdecimal() and 1 <= int(text) <= len(buttons)
            messages = send(url, "you", buttons[int(text) - 1]["payload"] if pressed else text)
            buttons = [button for message in messages for button in message.get("buttons", ())]
            for message in messages:
                print(f"{'bot':>9}: {message['text']}")
            for number, button in enumerate(buttons, 1):
                print(f"{'':>11}[{number}] {button['title']}")
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    main()
