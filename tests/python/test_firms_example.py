import re

from transartm.examples import firms


def test_recovers_the_planted_industries_and_finds_stray_payments(capsys):
    firms.main([])
    output = capsys.readouterr().out
    topics = re.findall(r"mostly (\w+): (.*)\n  buys from (.*)", output)
    assert sorted(name for name, _, _ in topics) == sorted(firms.INDUSTRIES)
    for name, words, suppliers in topics:
        true_words, true_suppliers = map(str.split, firms.INDUSTRIES[name])
        assert set(words.split(", ")) <= set(true_words)
        assert set(suppliers.split(", ")) == set(true_suppliers)
    assert float(re.search(r"([\d.]+)% of the \d+ firms", output)[1]) > 95
    assert int(re.search(r"(\d+) of the 100 most", output)[1]) > 25
