"""Other ways to search the same catalogue. Each gives a function from text to film ids."""

import hashlib
import sqlite3
from contextlib import closing

import numpy as np

MINILM = "Xenova/all-MiniLM-L6-v2"
DEPTH = 1000


def bm25(catalog, cache):
    import bm25s
    import Stemmer

    def tokens(texts):
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    stemmer, ids, texts = Stemmer.Stemmer("english"), [], []
    for film in catalog:
        ids.append(film.film_id)
        facts = (*film.genres, *film.countries, *film.directors, *film.cast)
        texts.append(" ".join((film.label, *facts, film.lead, film.plot, film.synopsis)))
    index = bm25s.BM25()
    index.index(tokens(texts), show_progress=False)

    def search(text):
        rows, _ = index.retrieve(tokens([text]), k=min(DEPTH, len(ids)), show_progress=False)
        return [ids[row] for row in rows[0]]

    return search


def minilm(catalog, cache, threads=0):
    encode = _minilm_encoder(threads)
    ids, texts = [], []
    for film in catalog:
        ids.append(film.film_id)
        texts.append(f"{film.label}. {film.plot or film.lead}"[:1600])
    vectors = _cached(texts, encode, cache / "minilm.sqlite")

    def search(text):
        scores = vectors @ encode([text])[0]
        best = np.argpartition(-scores, min(DEPTH, len(ids)) - 1)[:DEPTH]
        return [ids[row] for row in best[np.argsort(-scores[best])]]

    return search


def _minilm_encoder(threads):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_truncation(256)
    tokenizer.enable_padding(length=None)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    model = onnxruntime.InferenceSession(
        hf_hub_download(MINILM, "onnx/model_quantized.onnx"), options
    )

    def encode(texts):
        encoded = tokenizer.encode_batch(texts)
        tokens = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
        vectors = (model.run(None, inputs)[0] * mask[:, :, None]).sum(1, dtype=np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return encode


def _cached(texts, encode, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    keys = [hashlib.sha256(text.encode()).digest()[:12] for text in texts]
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        known = dict(db.execute("SELECT key, vector FROM vectors"))
        missing = sorted(
            (n for n, key in enumerate(keys) if key not in known), key=lambda n: len(texts[n])
        )
        for start in range(0, len(missing), 8):
            batch = missing[start : start + 8]
            for number, vector in zip(batch, encode([texts[n] for n in batch]), strict=True):
                known[keys[number]] = vector.tobytes()
                db.execute(
                    "INSERT OR REPLACE INTO vectors VALUES (?, ?)", [keys[number], vector.tobytes()]
                )
            if start % 2000 == 0:
                db.commit()
                print(f"MiniLM has encoded {start:,} of {len(missing):,} films", flush=True)
        db.commit()
    return np.frombuffer(b"".join(known[key] for key in keys), np.float32).reshape(len(keys), -1)
