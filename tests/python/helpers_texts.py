"""Ways to look into a collection."""


def bags(data, modality="word"):
    """Return each container's {vertex: weight}."""
    matrix, names = data.to_counts(modality)
    return [{names[v]: n for v, n in zip(row.indices, row.data, strict=True)} for row in matrix]


def transactions(data):
    """Return (container, type, vertices, weight) for each transaction, in order."""
    return [
        (rows.container.iloc[0], rows.type.iloc[0], tuple(rows.vertex), rows.weight.iloc[0])
        for _, rows in data.to_frame().groupby("transaction")
    ]
