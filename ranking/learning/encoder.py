"""The sentence encoder of the `full` extra: MiniLM through ONNX Runtime, unless TWITRANK_ENCODER names another."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy

FULL_EXTRA = ("lightgbm", "onnxruntime")  # if these are installed, so is the rest of it
NEEDS_FULL_EXTRA = gettext_lazy("The boosted ranker needs the full extra: pip install '.[full]' in TwitRank's clone.")
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_TEXTS_A_RUN = 32


class Encoder:
    def __init__(self, tokenizer_file: str, model_file: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(tokenizer_file).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for people waiting on a page
        self._session = onnxruntime.InferenceSession(model_file, options)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors: the mean over each text's tokens. Texts of equal length run together, so none is padded."""
        token_ids = [self._tokenizer.encode(text, padding=None).ids for text in texts]
        by_length = defaultdict(list)
        for index, ids in enumerate(token_ids):
            by_length[len(ids)].append(index)
        vectors: dict[int, np.ndarray] = {}
        for indices in by_length.values():
            for start in range(0, len(indices), _TEXTS_A_RUN):
                batch = indices[start : start + _TEXTS_A_RUN]
                vectors.update(zip(batch, self._run([token_ids[index] for index in batch]), strict=True))
        stacked = np.array([vectors[index] for index in range(len(texts))])
        return stacked / np.linalg.norm(stacked, axis=1, keepdims=True)

    def _run(self, token_ids: list[list[int]]) -> np.ndarray:
        tokens = np.array(token_ids, np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        return self._session.run(None, inputs)[0].mean(axis=1)


@cache
def load_encoder(name: str, *, download: bool) -> Encoder:
    """`name` is a folder or a model on the Hugging Face hub."""
    if not all(map(find_spec, FULL_EXTRA)):
        raise UserError(NEEDS_FULL_EXTRA)
    from huggingface_hub import hf_hub_download

    try:
        if Path(name).is_dir():
            return Encoder(*(str((Path(name) / file).resolve(strict=True)) for file in _FILES))
        return Encoder(*(hf_hub_download(name, file, local_files_only=not download) for file in _FILES))
    except Exception as error:  # the hub, the tokenizer and ONNX Runtime share no narrower class
        cause = str(error).strip().partition("\n")[0]
        advice = gettext("TWITRANK_ENCODER can name a folder that holds {files}", files=" and ".join(_FILES))
        raise UserError(
            gettext(
                "The sentence encoder {name} could not be loaded ({cause}). {advice}.",
                name=name,
                cause=cause,
                advice=advice,
            )
        ) from error
