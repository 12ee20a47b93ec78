"""The benchmarked tools. Each has a module here, run as a subprocess; see `tools.protocol`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Tool:
    label: str
    requirements: tuple[str, ...]  # for pip, beside NumPy and SciPy
    threaded: bool = True  # if not, its one-thread run stands for every thread count


SUBJECT = "transartm"  # the tool that the others, its peers, are compared with

TOOLS = {
    SUBJECT: Tool("TransARTM", (str(Path(__file__).resolve().parents[2]),)),
    "tomotopy": Tool("tomotopy", ("tomotopy==0.14.0",)),
    "bigartm": Tool(
        "BigARTM",
        (
            "bigartm10==0.10.1",
            "protobuf==3.20.3",
            "numpy<2",
            "pandas<2.2",
            "packaging",
            "six",
            "tqdm",
        ),
    ),
    "gensim": Tool("gensim", ("gensim==4.4.0",)),
    "sklearn": Tool("scikit-learn", ("scikit-learn==1.9.1",)),
    "vowpalwabbit": Tool("Vowpal Wabbit", ("vowpalwabbit==9.11.9",), threaded=False),
}
