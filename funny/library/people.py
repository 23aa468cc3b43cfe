"""One name for each person in a published dataset. A user's own episodes keep the names given."""

from collections import Counter, defaultdict

from funny.library.catalogue import OWN_SOURCE
from funny.library.snapshots import Connection, literal
from funny.text.names import titled_twins

Aliases = dict[tuple[str, str], dict[str, str]]  # by dataset and show, the name for each alias

# Datasets whose shows share their speakers, with the aliases that no rule could find.
ONE_CAST = {
    "white-house": {
        "The President": "President Obama",
        "El Presidente": "President Obama",
        "Presidente Obama": "President Obama",
        "The Vice President": "Vice President Biden",
        "El Vicepresidente": "Vice President Biden",
        "The First Lady": "Mrs. Obama",
        "Ms. Obama": "Mrs. Obama",
        "Sra. Obama": "Mrs. Obama",
        "Former President Clinton": "President Clinton",
        "Presidente Calderón": "President Calderón",
        "Presidente Calderon": "President Calderón",
        "Jueza Sotomayor": "Judge Sotomayor",
    }
}
# Labels that stand for many people, or for a heading. They are not ranked.
NOT_A_PERSON = {
    "white-house": (
        *("Question", "Audience", "Audience Member", "Child", "Children", "Student", "Students"),
        *("Military Aide", "Senior Administration Official", "White House Official", "Operator"),
        *("Weekly Address", "Mensaje Semanal"),
    )
}


def aliases(connection: Connection, database: str = "main") -> Aliases:
    """Those that the stored lines still use."""
    turns = connection.execute(
        f"""SELECT dataset, series, speaker, set_up_by, count(*) FROM {database}.lines
        WHERE speaker IS NOT NULL
        AND dataset IN (SELECT name FROM {database}.datasets WHERE source <> ?) GROUP BY ALL""",
        [OWN_SOURCE],
    ).fetchall()
    lines: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    answers = defaultdict(set)
    for dataset, show, speaker, before, count in turns:
        lines[dataset, show][speaker] += count
        answers[dataset, show].add((speaker, before))
    found = {}
    for (dataset, show), counts in lines.items():
        if known := ONE_CAST.get(dataset):
            found[dataset, show] = {alias: known[alias] for alias in known if alias in counts}
        else:
            found[dataset, show] = titled_twins(counts, answers[dataset, show])
    return {place: names for place, names in found.items() if names}


def renamed(column: str, found: Aliases) -> str:
    """An SQL expression for a column of names, without the aliases."""
    shows = []
    for (dataset, show), names in found.items():
        cases = " ".join(f"WHEN {literal(old)} THEN {literal(new)}" for old, new in names.items())
        shows.append(
            f"WHEN dataset = {literal(dataset)} AND series = {literal(show)} "
            f"THEN CASE {column} {cases} ELSE {column} END"
        )
    return f"CASE {' '.join(shows)} ELSE {column} END" if shows else column


def merge(connection: Connection) -> None:
    """Store the names, which spares every later query the renaming."""
    found = aliases(connection)
    for column in ("speaker", "set_up_by") if found else ():
        name = renamed(column, found)
        connection.execute(f"UPDATE lines SET {column} = {name} WHERE {column} <> {name}")
