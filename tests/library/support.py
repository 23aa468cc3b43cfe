EPISODE = "# ANA\n1.0\n=1+1 is 100% true\n2.0\n2.1\n**LOL**\n# BEN\n3.0\nIt’s NOT.\n4.0\n"


def sizes(library):
    return {row["name"]: (row["episodes"], row["lines"]) for row in library.datasets()}
