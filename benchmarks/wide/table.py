"""The printed table: a row for each case, with ratios to the others of its feature and shape."""

from collections.abc import Mapping

from wide.cases import CPP, INTERFACES, PYTHON, Case
from wide.meter import Cost

Costs = tuple[Cost, Cost]  # on the small input and on the large

SHORTEST = 1e-4  # seconds; a shorter time counts as this in a ratio
HEADER = (
    "| Feature | Shape | Tool | Small, CPU s | Large, CPU s | Wall s | Peak MB | Growth "
    "| ÷ C++ | ÷ Python |\n" + "|---" * 10 + "|"
)


def row(case: Case, costs: Costs, others: Mapping[str, Costs]) -> str:
    """`others` are the costs by tool. An interface is set beside C++, any tool beside Python."""
    small, large = costs

    def ratio_to(tool: str) -> str:
        compared = tool in others and tool != case.tool
        return f"{large.cpu / max(others[tool][1].cpu, SHORTEST):.2f}" if compared else ""

    cells = (
        case.feature,
        case.shape,
        case.tool,
        f"{small.cpu:.3f}",
        f"{large.cpu:.3f}",
        f"{large.wall:.2f}",
        f"{large.megabytes:.0f}",
        f"{large.cpu / max(small.cpu, SHORTEST):.1f}",
        ratio_to(CPP) if case.tool in INTERFACES else "",
        ratio_to(PYTHON) if case.tool != CPP else "",
    )
    return "| " + " | ".join(cells) + " |"
