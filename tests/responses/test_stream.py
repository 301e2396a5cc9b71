from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.simulation.stream import Summary, run_stream
from tests.responses.faqs import FAQS


def play(turns, **options):
    responder = Responder.train([], ResponderSettings(encoder="none"))
    return list(run_stream(responder, turns, **options)), responder


def test_a_turn_is_scored_before_it_is_learned():
    outcomes, responder = play(FAQS * 2)
    assert not outcomes[0].right
    assert Summary.of(outcomes[len(FAQS) :]).accuracy_answered == 1
    assert responder.lesson_ids == {i for i, each in enumerate(outcomes) if each.needed_human}


def test_labels_can_come_late_or_in_batches():
    for options in ({"delay": 2}, {"batch_size": 3}):
        outcomes, _ = play(FAQS[:1] * 4, **options)
        assert [each.decision.sure for each in outcomes] == [False, False, False, True]


def test_a_mistaken_operator_teaches_wrong_answers():
    outcomes, _ = play(FAQS * 2, mistake_rate=1.0)
    assert Summary.of(outcomes).accuracy_answered < 0.6


def test_with_learning_off_nothing_is_answered():
    assert Summary.of(play(FAQS * 2, learning=False)[0]) == Summary(24, 0, None, 1.0)
