import hashlib
import re
from collections import Counter, defaultdict
from functools import cache
from random import Random

import pytest

from rasa_ojl.errors import SettingError
from rasa_ojl.simulation.support.acts import Act, Reply
from rasa_ojl.simulation.support.agent import Agent
from rasa_ojl.simulation.support.customer import Customer
from rasa_ojl.simulation.support.generator import generate
from rasa_ojl.simulation.support.script import load_script
from rasa_ojl.simulation.support.wording import Wording
from rasa_ojl.text import sentence_key

LEVELS = range(1, 6)


@cache
def sample(level):
    return generate(level, 2500 if level == 5 else 1000, seed=0)


def exchanges(level):
    return [exchange for dialogue in sample(level) for exchange in dialogue]


def replies(level):
    return {exchange.bot for exchange in exchanges(level)}


def test_the_generator_is_frozen():
    """Published results rest on this output. A change here calls for measuring them all again."""
    text = "\n".join(
        f"{exchange.user}\t{exchange.bot}"
        for level in LEVELS
        for dialogue in sample(level)
        for exchange in dialogue
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "b6eac1ddda2fcdc6"


def test_a_seed_reproduces_dialogues_whatever_the_count():
    assert generate(5, 20, seed=0) == sample(5)[:20] != generate(5, 20, seed=1)


def test_reply_sets_are_nested_and_near_the_papers_sizes():
    # The paper has 41, 41, 66, 72 and 137.
    assert [len(replies(level)) for level in LEVELS] == [41, 41, 64, 74, 137]
    assert all(replies(level) <= replies(level + 1) for level in LEVELS[:-1])


@pytest.mark.parametrize(
    ("level", "utterances"), [(1, 11.7), (2, 11.7), (3, 10.6), (4, 9.8), (5, 12.4)]
)
def test_dialogues_are_as_long_as_the_papers(level, utterances):
    assert 2 * len(exchanges(level)) / len(sample(level)) == pytest.approx(utterances, rel=0.05)


def test_the_reply_follows_from_the_visible_dialogue():
    """Each wording has one meaning, and an agent given only those meanings replies the same."""
    script, random = load_script(), Random(0)
    wording = Wording(script, 0.5, random)
    openings = {feeling.opening for feeling in script.feelings.values()}
    meanings = {}
    for _ in range(3000):
        agent = Agent()
        for act, reply in Customer(script, script.levels[-1], random).converse():
            exchange = wording.exchange(act, reply)
            meaning = act, {each for each in openings if exchange.bot.startswith(each)}
            assert meanings.setdefault(sentence_key(exchange.user), meaning) == meaning, exchange
            assert agent.reply(act) == reply


@pytest.mark.parametrize("level", LEVELS)
def test_the_last_message_alone_often_does_not_settle_the_reply(level):
    by_message = defaultdict(Counter)
    for exchange in exchanges(level):
        by_message[exchange.user][exchange.bot] += 1
    open_turns = sum(counts.total() for counts in by_message.values() if len(counts) > 1)
    assert open_turns / len(exchanges(level)) > 0.3


@pytest.mark.parametrize("level", LEVELS)
def test_entities_are_numbered_as_the_customer_brings_them_up(level):
    for dialogue in sample(level):
        seen = defaultdict(int)
        for exchange in dialogue:
            assert not re.search(r"[<>()|]", exchange.user + exchange.bot)
            for type_, number in re.findall(r"\$([a-z]+)_(\d)\$", exchange.user):
                assert int(number) <= seen[type_] + 1
                seen[type_] = max(seen[type_], int(number))
            for type_, number in re.findall(r"\$([a-z]+)_(\d)\$", exchange.bot):
                assert int(number) <= seen[type_]


def test_the_agent_gathers_slots_and_resolves_ellipsis():
    agent = Agent()
    for act, reply in [
        (Act("ask", "price"), Reply("which_product")),
        (Act("name_product", products=(1,)), Reply("tell_price", (1,))),
        (Act("verify", "system"), Reply("tell_system", (1,))),
        (Act("switch", products=(2,)), Reply("tell_system", (2,))),
        (Act("compare", "weight", (1,)), Reply("compare_weight", (1, 2))),
        (Act("follow_up", "camera"), Reply("compare_camera", (1, 2))),
        (Act("ask", "stock"), Reply("which_product")),
        (Act("return"), Reply("which_order")),
        (Act("name_order", gives_order=True), Reply("which_phone")),
        (Act("name_phone"), Reply("return")),
        (Act("invoice"), Reply("invoice")),
    ]:
        assert agent.reply(act) == reply


@pytest.mark.parametrize(("level", "count"), [(0, 1), (6, 1), (1, -1)])
def test_bad_arguments_are_refused(level, count):
    with pytest.raises(SettingError):
        generate(level, count, seed=0)
