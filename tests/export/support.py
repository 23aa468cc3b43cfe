from dataclasses import replace


def saying(analysis, text):
    moments = tuple(replace(moment, text=text, speaker=text) for moment in analysis.moments)
    return replace(analysis, file=text, moments=moments, notes=(text,), llm=text)
