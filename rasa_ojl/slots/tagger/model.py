"""One trained version of the tagger. It never changes, so threads can share it."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import safetensors.numpy
from scipy.special import softmax

from rasa_ojl.errors import ModelError
from rasa_ojl.features.encoder import Encoder, encoder_from_files
from rasa_ojl.features.interface import by_length
from rasa_ojl.features.runtime import one_thread
from rasa_ojl.records import Example, Files, Span
from rasa_ojl.slots.patterns import Slot
from rasa_ojl.slots.tagger.crf import Chain
from rasa_ojl.slots.tagger.gazetteer import Gazetteer
from rasa_ojl.slots.tagger.graph import Graph
from rasa_ojl.slots.tagger.inputs import Bags, full_bags, pack, spelling_bags
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.slots.tagger.tags import FORBIDDEN, TagSet, token_range
from rasa_ojl.slots.tagger.weights import Weights
from rasa_ojl.text import tokenize

FORMAT = 1
_BATCH = 64


class Tagger:
    def __init__(
        self,
        settings: TaggerSettings,
        encoder: Encoder,
        tags: TagSet,
        gazetteer: Gazetteer,
        weights: Weights,
    ) -> None:
        self.settings = settings
        self.encoder = encoder
        self.tags = tags
        self.gazetteer = gazetteer
        self.weights = weights
        self.types = tuple(sorted({slot.type for slot in tags.slots}))
        self._graph = Graph(weights, tags.parts, settings.paper)
        # With every move free, the chain is the paper's softmax at each token.
        self._chain = Chain(weights["moves"] + (0 if settings.paper else tags.barred))

    def with_weights(self, weights: Weights) -> "Tagger":
        return Tagger(self.settings, self.encoder, self.tags, self.gazetteer, weights)

    def tag_one(self, text: str, requested: Sequence[str] = ()) -> list[Span]:
        """The concepts in `text`, in order. `requested` names the slots a form just asked for."""
        if not self.types or not tokenize(text):
            return []
        return self._spans([text], self._scores(text, requested))[0]

    @one_thread()
    def tag_many(self, examples: Sequence[Example]) -> list[list[Span]]:
        found: list[list[Span]] = [[] for _ in examples]
        lengths = [len(tokenize(example.text)) for example in examples] if self.types else []
        for places in by_length(lengths, _BATCH):
            texts = [examples[place].text for place in places]
            bags = (self._bags(examples[place].text, examples[place].requested) for place in places)
            scores = self._graph.scores(self.encoder.tokens_many(texts), pack(bags))
            for place, spans in zip(places, self._spans(texts, scores), strict=True):
                found[place] = spans
        return found

    def rank_types(
        self, text: str, start: int, end: int, requested: Sequence[str] = ()
    ) -> list[tuple[str, float]]:
        """Every type with its probability, best first, given that the stretch is one mention."""
        where = token_range(tokenize(text), start, end)
        if not where or not self.types:
            return [(type_, 1 / len(self.types)) for type_ in self.types]
        scores = self._scores(text, requested)
        # One copy of the sentence for each slot, in which the stretch can be nothing else.
        penalty = np.zeros((len(scores), len(self.tags.slots), scores.shape[2]), np.float32)
        penalty[where.start : where.stop] = FORBIDDEN
        for copy, begin in enumerate(self.tags.begins.values()):
            penalty[where.start, copy, begin] = 0
            penalty[where.start + 1 : where.stop, copy, begin + 1] = 0
            penalty[where.stop : where.stop + 1, copy, begin + 1] = FORBIDDEN
        chances: dict[str, float] = defaultdict(float)
        totals = self._chain.posterior(scores + penalty).log_total
        for slot, chance in zip(self.tags.slots, softmax(totals).tolist(), strict=True):
            chances[slot.type] += chance
        return sorted(chances.items(), key=lambda pair: (-pair[1], pair[0]))

    def to_files(self) -> Files:
        about = {
            "format": FORMAT,
            "settings": dataclasses.asdict(self.settings),
            "slots": self.tags.slots,
            "mentions": self.gazetteer.mentions,
            "regexes": self.gazetteer.regexes,
            "coverage": self.gazetteer.coverage,
        }
        return {
            "tagger.json": json.dumps(about, separators=(",", ":")).encode(),
            "tagger.safetensors": safetensors.numpy.save(self.weights),
            **self.encoder.files,
        }

    @classmethod
    def from_files(cls, files: Files) -> "Tagger":
        try:
            about = json.loads(files["tagger.json"])
            if about["format"] > FORMAT:
                raise ModelError(
                    f"The tagger was saved in format {about['format']}, and this release reads "
                    f"format {FORMAT}. Upgrade rasa-ojl, or run `rasa train` again."
                )
            mentions = {name: list(map(tuple, keys)) for name, keys in about["mentions"].items()}
            tagger = cls(
                TaggerSettings(**about["settings"]),
                encoder_from_files(files),
                TagSet(Slot(*slot) for slot in about["slots"]),
                Gazetteer(mentions, about["regexes"], about["coverage"]),
                safetensors.numpy.load(files["tagger.safetensors"]),
            )
            # Files that do not belong together should fail here, not on a user's message.
            tagger.tag_one("a")
        except ModelError:
            raise
        except Exception as error:
            raise ModelError(
                f"The saved tagger is damaged ({type(error).__name__}). Run `rasa train` again."
            ) from error
        return tagger

    def _bags(self, text: str, requested: Sequence[str]) -> Bags:
        if self.settings.paper:
            return spelling_bags(tokenize(text))
        return full_bags(tokenize(text), requested, self.gazetteer.matches(text))

    def _scores(self, text: str, requested: Sequence[str]) -> np.ndarray:
        vectors = self.encoder.tokens_one(text)
        return self._graph.scores([vectors], pack([self._bags(text, requested)]))

    def _spans(self, texts: Sequence[str], scores: np.ndarray) -> list[list[Span]]:
        paths, chances = self._chain.decode(scores)
        return list(
            map(self.tags.decode, paths.T.tolist(), chances.T.tolist(), map(tokenize, texts))
        )
