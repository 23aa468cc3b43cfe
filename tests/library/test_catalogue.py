from funny.core.sample import DATASETS
from funny.library.catalogue import catalogue


def test_each_card_says_what_the_catalogue_says():
    assert set(catalogue()) == {file.stem for file in DATASETS.glob("*.md")}
    for name, card in catalogue().items():
        rows = (DATASETS / f"{name}.md").read_text(encoding="utf-8").replace("`", "").splitlines()
        assert rows[0] == f"# {card.title}"
        assert {
            f"| Source | {card.source} |",
            f"| Licence | {card.licence} |",
            f"| Public display | {'Yes' if card.public is True else 'No'} |",
            f"| Label | {card.label.capitalize()} |",
            f"| Labelled by | {card.labelled_by} |",
        } <= set(rows)
