import shlex

import pytest

import dtlab
from dtlab.cli import main


@pytest.fixture
def solve(tmp_path, monkeypatch, capsys):
    """Runs `dtlab solve` in a folder that holds the bundled tables."""
    monkeypatch.chdir(tmp_path)
    for name in ("dragon_boat", "loan_default", "loan_default_test", "least_squares", "penguins"):
        dtlab.load(name).to_csv(f"{name}.csv", index=False)
    dtlab.load("watermelon").to_csv("melons.csv", index=False)
    melons = dtlab.load("watermelon", "zh").drop(columns=["密度", "含糖率"]).rename_axis("编号")
    melons.loc[rows := [1, 2, 3, 6, 7, 10, 14, 15, 16, 17]].to_csv("训练.csv")
    melons.drop(rows).to_csv("验证.csv")

    def run(line, status=0):
        assert main(["solve", *shlex.split(line)]) == status
        return capsys.readouterr()

    return run
