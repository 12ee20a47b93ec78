"""Running commands in this process."""

import io
import shlex

import pandas as pd

from transartm.cli import main


def command_runner(capsys):
    def run(command, status=0):
        found = main(shlex.split(command))
        captured = capsys.readouterr()
        assert found == status, captured.err
        return captured

    return run


def table(result):
    return pd.read_csv(io.StringIO(result.out))
