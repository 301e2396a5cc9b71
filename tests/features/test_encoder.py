import numpy as np
import onnx
import pytest

from rasa_ojl.errors import ModelError
from rasa_ojl.features.encoder import encoder_from_files, load_encoder, load_vectors
from rasa_ojl.text import tokenize

WORDS = {"Cake": [1, 0, 2], "crème": [0, 3, -1]}


@pytest.fixture(scope="module")
def english():
    return load_encoder("auto")


@pytest.mark.parametrize("text", ["", "🍰", "7pm, crème brûlée", "a \ud83d b", "no. " * 5000])
def test_one_row_for_each_token(english, text):
    encoding = english.encode_one(text)
    assert encoding.tokens.shape == (len(tokenize(text)), english.width)
    assert np.linalg.norm(encoding.sentence) == pytest.approx(1)
    assert np.array_equal(english.tokens_many([text])[0], encoding.tokens)


def test_batches_for_training_differ_only_by_rounding(english):
    texts = ["cake with nuts", "", "tea for two", "cake with nuts", "a much longer sentence"]
    for text, rough in zip(texts, english.tokens_for_training(texts), strict=True):
        exact = english.tokens_one(text)
        assert np.linalg.norm(rough - exact) <= 0.15 * np.linalg.norm(exact)


def test_a_graph_that_cannot_be_halved_gives_the_same_sentence(english):
    model = onnx.load_from_string(english.files["encoder.onnx"])
    for node in model.graph.node:
        for names in (node.input, node.output):
            names[:] = [name.replace("/LayerNorm/", "/norm/") for name in names]
    whole = encoder_from_files(english.files | {"encoder.onnx": model.SerializeToString()})
    one, other = (each.encode_one("cake with nuts") for each in (whole, english))
    assert one.sentence @ other.sentence > 0.99
    assert not np.allclose(one.tokens, other.tokens, atol=0.1)


def test_models_share_one_encoder(english):
    assert encoder_from_files(english.files | {"tagger.json": b""}) is english


def test_other_languages_get_no_english_encoder():
    assert load_encoder("auto", "de").width == 0


def from_text(path):
    path.write_text("2 3\n" + "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in WORDS.items()))
    return load_vectors(str(path))


def from_binary(path):
    rows = [f"{word} ".encode() + np.array(row, "<f4").tobytes() for word, row in WORDS.items()]
    path.write_bytes(b"\n".join([b"2 3", *rows]))
    return load_vectors(str(path))


def from_spacy(path):
    import spacy

    nlp = spacy.blank("xx")
    for word, row in WORDS.items():
        nlp.vocab.set_vector(word, np.array(row, np.float32))
    nlp.to_disk(path)
    return load_encoder(f"spacy:{path}")


@pytest.mark.parametrize("load", [from_text, from_binary, from_spacy])
def test_word_vectors(tmp_path, load):
    encoder = encoder_from_files(load(tmp_path / "vectors").files)
    tokens = encoder.encode_one("Cake CRÈME unknown").tokens
    assert np.allclose(tokens / tokens[0, 0], [*WORDS.values(), [0, 0, 0]], atol=0.01)
    assert not encoder.encode_one("").sentence.any()


def test_unusable_sources_name_the_remedy(tmp_path):
    with pytest.raises(ModelError, match="encoder: none"):
        load_encoder(str(tmp_path))
    (tmp_path / "cut").write_text("5 3\ncake 1 2")
    for source in ("cut", "missing"):
        with pytest.raises(ModelError, match="word2vec"):
            load_vectors(str(tmp_path / source))
