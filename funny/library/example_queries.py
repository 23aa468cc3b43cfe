"""The queries that the SQL box offers, by title."""

EXAMPLES = {
    "Laugh rates": """SELECT series, speaker, count(*) AS lines, round(avg(laughed::INT), 3) AS rate
FROM lines GROUP BY ALL ORDER BY lines DESC LIMIT 10""",
    "Do questions get laughs?": """SELECT text LIKE '%?' AS question, count(*) AS lines,
  round(avg(laughed::INT), 3) AS rate
FROM lines WHERE shown GROUP BY ALL""",
    "Is 70% really 70%?": """SELECT round(score, 1) AS about, count(*) AS lines,
  round(avg(laughed::INT), 2) AS rate
FROM lines WHERE NOT (trained_on OR validation) AND dataset <> 'sample'
GROUP BY ALL ORDER BY about""",
}
