"""The HTML report: one file with its styles, scripts and data inside."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transartm import _core, _ids
from transartm._arguments import core_of
from transartm._extras import needs_extra
from transartm._overview import Overview
from transartm._progress import ProgressBar
from transartm._replacing import replacing
from transartm._report.level import Level, link_levels
from transartm._report.payload import payload_of
from transartm._report.wording import container_noun, plural

if TYPE_CHECKING:
    import pandas as pd

    from transartm.collection import Collection
    from transartm.model import MasterModel

MOST_BYTES = 15_000_000
# Shares of the usual length of lists, tried in turn until the page is small enough.
_DETAILS = (1, 0.5, 0.2, 0.07)
_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("common", "names", "charts", "map", "trends", "topic", "search", "health", "page")


def write(
    path: Path,
    models: Sequence[MasterModel],
    overviews: Sequence[Overview],
    links: pd.DataFrame | None,
    data: Collection | None,
    title: str | None,
    container_names: Any,
) -> None:
    """Write the page of one model, or of the levels of a hierarchy with their `links`."""
    template = _template()
    num_topics = sum(model.num_topics for model in models)
    if num_topics > _core.MOST_MAPPED_TOPICS:
        raise ValueError(f"a report can show {_core.MOST_MAPPED_TOPICS} topics, not {num_topics}")
    shown_names = _by_text(container_names)
    sample, is_whole = None, True
    if data is not None:
        with ProgressBar("report") as progress:
            sample = _core.sample_containers(core_of(data), num_topics, progress)
        is_whole = sample.num_containers == len(data)
    pairs = zip(models, overviews, strict=True)
    levels = [Level(model, view, sample, is_whole, num_topics) for model, view in pairs]
    link_levels(levels, links)

    noun = container_noun(overviews[0], data)
    context = {
        "title": title or f"Topics of {plural(noun)}",
        "noun": noun,
        "levels": levels,
        "num_containers": None if data is None else len(data),
        "num_sampled": None if sample is None else sample.num_containers,
        "version": _core.version(),
    }
    # Names that a reader gives are kept under this key, so that they meet no other model's page.
    identity = json.dumps([(view.topic_names, view.sizes) for view in overviews]).encode()
    common = {
        "key": hashlib.sha256(identity).hexdigest()[:16],
        "nouns": plural(noun),
        "numContainers": context["num_containers"],
        "relevanceSteps": _core.RELEVANCE_STEPS,
    }
    for detail in _DETAILS:
        parts = [payload_of(level, shown_names, detail, len(levels)) for level in levels]
        page = template.render(context, payload={**common, "levels": parts})
        content = page.encode(errors="replace")
        if len(content) <= MOST_BYTES:
            break
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _by_text(container_names: Any) -> dict[str, Any]:
    if container_names is None:
        return {}
    if not hasattr(container_names, "items"):
        raise TypeError(
            "container_names must be a dict or Series by container id, "
            f"not {type(container_names).__name__}"
        )
    import pandas as pd

    names = pd.Series(container_names, dtype=object).dropna()
    return dict(zip(_ids.to_text(names.index), names.tolist(), strict=True))


def _template() -> Any:
    with needs_extra("report", "A report"):
        import jinja2
        from markupsafe import Markup
        from plotly.offline import get_plotlyjs

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    environment.filters.update(plural=plural, count="{:,}".format, percent="{:.1%}".format)
    scripts = [(_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS]
    assets = {
        "style": (_ASSETS / "page.css").read_text("utf-8"),
        "script": "\n".join(scripts),
        "plotly": get_plotlyjs(),
    }
    return environment.get_template("page.html", globals={k: Markup(v) for k, v in assets.items()})
