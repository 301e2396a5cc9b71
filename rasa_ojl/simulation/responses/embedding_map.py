"""The paper's Figure 6: where sure and unsure contexts of the same response lie."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rasa_ojl.responses.responder import Responder
from rasa_ojl.simulation.report import Curve
from rasa_ojl.simulation.responses.data import Turns
from rasa_ojl.simulation.stream import Outcome

_RESPONSES = 4
_MOST_POINTS = 60
_FEWEST_POINTS = 10


def embedding_map(
    responder: Responder, turns: Turns, outcomes: Sequence[Outcome], seed: int
) -> list[Curve]:
    """Shows the responses that have most of both kinds, by their latest turns."""
    from sklearn.manifold import TSNE

    rows: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
    for row, outcome in enumerate(outcomes):
        rows[outcome.gold, outcome.decision.sure].append(row)
    texts = {label.id: label.text for _, label in turns}
    mixed = sorted(
        texts,
        key=lambda each: sorted(len(rows[each, sure]) for sure in (True, False)),
        reverse=True,
    )
    groups = {
        (number, label, sure): rows[label, sure][-_MOST_POINTS:]
        for number, label in enumerate(mixed[:_RESPONSES])
        for sure in (True, False)
        if rows[label, sure]
    }
    queries = [turns[row][0] for group in groups.values() for row in group]
    if len(queries) < _FEWEST_POINTS:
        return []
    perplexity = min(30, len(queries) // 4)
    tsne = TSNE(perplexity=perplexity, init="random", learning_rate="auto", random_state=seed)
    points = tsne.fit_transform(responder.embed_many(queries)).astype(float).round(2)
    parts = np.split(points, np.cumsum([len(group) for group in groups.values()])[:-1])
    return [
        Curve(
            f"{number + 1}. {_short(texts[label])} ({'answered' if sure else 'deferred'})",
            part[:, 0].tolist(),
            part[:, 1].tolist(),
            dots=True,
            colour=number,
            shape=0 if sure else 1,
        )
        for (number, label, sure), part in zip(groups, parts, strict=True)
    ]


def _short(text: str) -> str:
    return text if len(text) <= 32 else text[:31] + "…"
