"""The sentence encoder of the `full` extra: MiniLM through ONNX Runtime, unless TWITRANK_ENCODER names another."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ranking.registry.kinds import RANKER
from twitrank.errors import UserError
from twitrank.sql import chunks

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
        by_length = defaultdict(list)
        for place, text in enumerate(texts):
            ids = self._tokenizer.encode(text, padding=None).ids
            by_length[len(ids)].append((place, ids))
        vectors: dict[int, np.ndarray] = {}
        for batch in (batch for equal in by_length.values() for batch in chunks(equal, _TEXTS_A_RUN)):
            places, rows = zip(*batch, strict=True)
            tokens = np.array(rows, np.int64)
            inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": tokens * 0}
            vectors.update(zip(places, self._session.run(None, inputs)[0].mean(axis=1), strict=True))
        stacked = np.array([vectors[place] for place in range(len(texts))])
        return stacked / np.linalg.norm(stacked, axis=1, keepdims=True)


def require_full_extra() -> None:
    if not all(method.available for method in RANKER.methods):
        raise UserError("The boosted ranker needs the full extra: pip install '.[full]' in TwitRank's clone.")


@cache
def load_encoder(name: str, *, download: bool) -> Encoder:
    """`name` is a folder or a model on the Hugging Face hub."""
    require_full_extra()
    from huggingface_hub import hf_hub_download

    try:
        if Path(name).is_dir():
            return Encoder(*(str((Path(name) / file).resolve(strict=True)) for file in _FILES))
        return Encoder(*(hf_hub_download(name, file, local_files_only=not download) for file in _FILES))
    except Exception as error:  # the hub, the tokenizer and ONNX Runtime share no narrower class
        cause = str(error).strip().partition("\n")[0]
        advice = f"TWITRANK_ENCODER can name a folder that holds {' and '.join(_FILES)}"
        raise UserError(f"The sentence encoder {name} could not be loaded ({cause}). {advice}.") from error
