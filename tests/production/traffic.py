"""Users and an operator at work on a cluster, keeping note of all that they were promised."""

import itertools
import random
import threading
import time
from collections import Counter

import requests
import sqlalchemy as sa

from rasa_ojl.errors import StoreError
from rasa_ojl.store.lessons import CORRECTION
from rasa_ojl.store.tables import evidence, lessons, messages, tickets

_SYLLABLES = [a + b for a in "bdgkvz" for b in "aiou"]
_ROUNDS_PER_SENDER = 5


class Traffic:
    def __init__(self, cluster, seed=0):
        self.cluster, self.seed, self.stop = cluster, seed, threading.Event()
        self.counts, self.seconds = Counter(), []
        self.corrections, self.answers, self.replies = set(), set(), {}
        self.received = Counter()
        self._counting = threading.Lock()
        words = ["".join(each) for each in itertools.product(_SYLLABLES, repeat=4)]
        self._words = random.Random(seed).sample(words, len(words))

    def user(self, number, turns=float("inf"), pause=0.0):
        """Goes on until the cluster has had `turns`, or `stop` is set."""
        replicas = self.cluster.replicas
        for round_ in itertools.count(number):
            if self.counts["turns"] >= turns or self.stop.wait(pause):
                return
            sender = (
                f"user{self.seed}-{number}-{round_ // _ROUNDS_PER_SENDER}-{self.counts['failed']}"
            )
            one, other = (replicas[(round_ + n) % len(replicas)] for n in (0, 1))
            try:
                if round_ % 5 == 0:
                    self._ask_a_person(sender, one, other)
                else:
                    self._correct(sender, one, other, approve=round_ % 5 == 1)
            except (requests.RequestException, AssertionError, StoreError) as error:
                self._count("failed")
                self._count(f"failed with {type(error).__name__}")
                self.stop.wait(1)

    def _count(self, name):
        with self._counting:
            self.counts[name] += 1

    def say(self, server, sender, text, silence=False):
        started = time.monotonic()
        said = server.say(sender, text)
        self.seconds.append(time.monotonic() - started)
        self._count("turns")
        self.received.update(f"{sender}: {each}" for each in said)
        assert said or silence  # Rasa answers an exception with 200 and no message.
        return " ".join(said)

    def _expect(self, wanted, said):
        """The message was sent as soon as the lesson was acknowledged."""
        self._count("probes")
        if wanted not in said:
            self._count("stale")
            self._count(f"wanted {wanted!r}, got {said!r}")

    def _correct(self, sender, one, other, approve):
        word = self._words.pop()
        # After a few versions the tagger takes made-up words for events by itself.
        heard = self.say(one, sender, f"I want a cake with {word}")
        type_ = "ingredient" if f"{word} (event)" in heard else "event"
        probe, understood = f"a tart with {word} please", f"{word} ({type_})"
        if "I'll remember" not in self.say(other, sender, f"{word} is an {type_}"):
            return self._count("unacknowledged")
        self.corrections.add(word)
        self._expect(understood, self.say(one, sender, probe))
        self.say(other, sender, "goodbye")
        if approve:
            lesson = self._latest(lessons, lessons.c.text == word, lessons.c.kind == "mention")
            one.api(f"lessons/{lesson}/approve", {})
            for server in (other, one):
                self._expect(understood, self.say(server, self._words.pop(), probe))

    def _ask_a_person(self, sender, one, other):
        word = self._words.pop()
        question, answer = f"do you stock {word}", f"Ask at the {word} counter."
        if "ask a person" not in self.say(one, sender, "/ojl_request_human"):
            return self._count("unacknowledged")
        ticket = self._latest(tickets, tickets.c.sender == sender)
        body = {"text": answer, "teach": True, "question": question}
        taught = one.api(f"tickets/{ticket}/answer", body)["taught"]
        self.replies[answer] = sender
        self.answers |= {answer} if taught else set()
        self._expect(answer, self.say(other, sender, "goodbye"))
        for server in (other, one):
            self._expect(answer, self.say(server, self._words.pop(), question))

    def _latest(self, table, *where):
        with self.cluster.database.read() as connection:
            return connection.execute(sa.select(sa.func.max(table.c.id)).where(*where)).scalar()

    def audit(self):
        """Compares what was acknowledged with what the store holds, and what users were sent."""
        for answer, sender in self.replies.items():
            if not self.received[f"{sender}: {answer}"]:
                self.say(self.cluster.replicas[0], sender, "goodbye", silence=True)
        texts = sa.select(lessons.c.text)
        with self.cluster.database.read() as connection:
            mentions = lessons.c.kind == "mention", evidence.c.kind == CORRECTION
            stored = Counter(connection.execute(texts.join(evidence).where(*mentions)).scalars())
            stored.update(connection.execute(texts.where(lessons.c.kind == "answer")).scalars())
            written = sa.select(messages.c.text).where(messages.c.speaker == "operator")
            queued = Counter(connection.execute(written).scalars())
        promised = self.corrections | self.answers
        got = [self.received[f"{sender}: {answer}"] for answer, sender in self.replies.items()]
        return {
            "lessons": len(promised),
            "lessons_lost": sum(not stored[each] for each in promised),
            "lessons_doubled": sum(count > 1 for count in stored.values()),
            "replies": len(self.replies),
            "replies_lost": sum(not queued[each] for each in self.replies),
            "replies_not_received": got.count(0),
            "replies_received_twice": sum(count > 1 for count in got),
        }
