"""Which kind of model file this is."""

from pathlib import PurePath

from hmmviz.errors import HMMError
from hmmviz.io.files import ZIP, PathLike, decoded, parse_json, read_bytes, refusing
from hmmviz.io.models.mat import mat_variables
from hmmviz.io.models.native import FORMAT, VERSION, build_model, check_version
from hmmviz.io.models.npz import npz_variables
from hmmviz.io.models.printout import printed_variables
from hmmviz.io.models.variables import assemble
from hmmviz.limits import check_limit
from hmmviz.model import HMM

_PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib")
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"ccopy_reg\n")


def read_model(path: PathLike) -> HMM:
    """A model from JSON, .npz, .mat or printed text. Nothing in the file is ever run."""
    return load_model(read_bytes(path), PurePath(path).name)


def load_model(data: bytes, name: str) -> HMM:
    check_limit("bytes in a file", len(data))
    suffix = PurePath(name).suffix.lower()
    if suffix in _PICKLE_SUFFIXES or data.startswith(_PICKLE_STARTS):
        raise HMMError(_pickle_advice(name or "model.pkl"))
    with refusing("This model"):
        if data.startswith(ZIP):
            return assemble(npz_variables(data))
        if data.startswith((b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")) or suffix == ".mat":
            return assemble(mat_variables(data), matlab=True)
        text = decoded(data, None, "Save it with the encoding UTF-8, or as .npz or .mat.")
        if suffix == ".json" or text.lstrip().startswith("{"):
            return _from_json(text)
        return assemble(printed_variables(text))


def _from_json(text: str) -> HMM:
    document = parse_json(text)
    if not isinstance(document, dict):
        raise HMMError("A model in JSON is an object, with start, transition and emission.")
    if "format" in document:
        check_version(document, FORMAT, VERSION)
    if "format" in document or isinstance(document.get("emission"), dict):
        return build_model(document)
    return assemble(document.get("hmm", document))  # R's baumWelch wraps its result


def _pickle_advice(name: str) -> str:
    return (
        "A pickle can run code, so hmmviz never opens one. If you trust it, run these two lines "
        "in Python, and open model.npz:\n"
        f"import joblib, numpy as np; fields = vars(joblib.load({name!r}))\n"
        "np.savez('model.npz', **{k: v for k, v in fields.items() if np.asarray(v).dtype != 'O'})"
    )
