"""Shows what a collection holds, in the terms of the table it came from."""

from stored_files import contents


def edges(data):
    """Return {container: [("type modality=vertex ...", weight), ...]}, vertices sorted."""
    return {
        container: [
            (" ".join([kind, *sorted(f"{modality}={name}" for modality, name in vertices)]), weight)
            for kind, vertices, weight in transactions
        ]
        for container, transactions in contents(data)
    }


def snapshot(data):
    """Everything that a model's numbers depend on, order included."""
    vocabulary = data._core.vocabulary
    names = [vocabulary.names(block).tolist() for block in range(len(vocabulary.blocks))]
    return contents(data), vocabulary.blocks, names, data.num_batches
