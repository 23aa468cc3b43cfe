"""Tell what was said from captions and stage directions, in a user's own text."""

import re

from funny.text.captions import plain_words
from funny.text.reading import LeftOut, Unspoken, has_words

MAX_CAPTION_WORDS = 8

_AUDIENCE = r"laugh|laughter|applause|applaud|chuckl|giggl|cheer|clapp|clap|groan|boo|guffaw"
_OTHER_SOUNDS = (
    r"music|sigh|gasp|cough|sneez|sniffl|sniff|scoff|snort|snicker|grunt|sob|sobb|cry|crie|scream"
    r"|shout|yell|whisper|mutter|mumbl|stammer|sing|hum|humm|whistl|yawn|exhal|inhal|snor|moan"
    r"|paus|beat|silence|inaudible|indistinct|unintelligible|crosstalk|chatter|throat|noise|static"
    r"|ring|beep|buzz|knock|slam|thud|crash|bark|honk|chim|click|clatter|footstep|gunshot|siren"
    r"|thunder|explosion|shrug|nod|smil|grin|wink|open|clos|play|enter|exit|continu|cont['’]?d"
)
_SOUND = re.compile(rf"(?:{_AUDIENCE}|{_OTHER_SOUNDS})(?:e|e?s|ed|ing)?")
_REACTION = re.compile(rf"(?:{_AUDIENCE}|laughtrack|lol|haha)(?:e|e?s|ed|ing)?")
_PERSONAL = re.compile(r"i|im|ive|id|me|my|mine|we|our|us|you|youre|your|dont|please")
_CLAUSE = re.compile(r"is|was|were|are|not|no|never|nobody|(?:is|was|did)nt|its|thats|for|than|at")
_DIRECTING = re.compile(r"\w{3,}ing|\w{3,}ly|to|he|she|they|aside|off|on|in|into|vo|os|then")
_REMARKING = re.compile(
    r"not|yes|its|thats|but|well|just|ok|okay|sorry|probably|mostly|really|obviously|allegedly"
    r"|naturally|apparently|literally|actually|honestly|unfortunately|technically"
)
_QUOTED = re.compile(r"[\"“][^\"“”]*+[\"”]")
_LINKING = re.compile(r"the|an?|no|who|whos|which|that|and|or|plus|as|it")
_INNER = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
_ACTING = re.compile(r"\w{2,}[^su]s")

_BRACKETS = (
    r"(?:(?<![:;])\(|\((?=\w))(?:[^()]|\([^()]*+\))*+\)"
    r"|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]|（[^（）]*+）|【[^【】]*+】"
    r"|\{[^{}]*+\}|<[^<>]*+>|(?<![\w*])\*{1,3}+(?=\S)[^*]++\*{1,3}+(?![\w*])"
    r"|[(\[][\w ]{1,40}+\.?$"
)
# The dashes around a caption would give the laugh away as surely as the caption.
_ENCLOSED = re.compile(rf"(?:(?:--|(?<!\w)-|[–—]) ?)?({_BRACKETS})(?: ?(?:--|[–—]|-(?!\w)))?")
_WHO = r"(?:AUDIENCE|CROWD|HE|SHE|THEY|ALL|BOTH|LOUD|MORE|SOME|SCATTERED|CANNED)"
_WHAT = r"(?:LAUGHTER|LAUGHS|LAUGHING|APPLAUSE|CHEERING|CHEERS AND APPLAUSE|CHUCKLES|GROANS|SIGHS)"
_CAPITALS = rf"(?:{_WHO} ){{0,2}}(?:{_WHAT}|THEY LAUGH)(?:(?: AND| &|,) {_WHAT})?(?: CONTINUES)?\.?"
BARE_CAPTION = re.compile(_CAPITALS)
_BETWEEN_SENTENCES = re.compile(rf"(?:^|(?<=[.?!…] )){_CAPITALS}(?=$| (?:I |A )?[A-Z]?['’]?[a-z])")
_AFTER_LOWER_CASE = re.compile(r"(?<=[a-z,] )(?:AUDIENCE )?(?:LAUGHTER|APPLAUSE)(?=$| [A-Za-z])")
_MARKUP = re.compile(r"</?(?:[ibu]|font)(?: [\w-]+=[^<>]*+)?>", re.IGNORECASE)


def speech_in(text: str, left_out: LeftOut, *, directed: bool) -> str:
    """`text` on one line, without its captions; "" if no words remain. An aside stays.

    `directed` is for scripts and subtitles, whose round brackets also hold stage directions.
    """

    def drop(match: re.Match[str]) -> str:
        left_out.add(Unspoken.CAPTION, match[0])
        return " "

    def judge(match: re.Match[str]) -> str:
        enclosed, before = match[1], match.string[max(0, match.start() - 3) : match.start()]
        in_sentence = before.rstrip()[-1:].isalnum() or before.rstrip().endswith(",")
        if _is_unspoken(enclosed, directed, in_sentence):
            left_out.add(Unspoken.CAPTION, enclosed)
            return " "
        if enclosed[0] == "*":  # stress
            return match[0].replace(enclosed, _ENCLOSED.sub(judge, enclosed.strip("*")))
        return match[0].replace(enclosed[1:-1], _ENCLOSED.sub(judge, enclosed[1:-1]))

    text = " ".join(re.sub("[♪♫]", " ", _MARKUP.sub("", text)).split())
    spoken = " ".join(_ENCLOSED.sub(judge, text).split())
    spoken = " ".join(_AFTER_LOWER_CASE.sub(drop, _BETWEEN_SENTENCES.sub(drop, spoken)).split())
    if spoken != text:
        spoken = re.sub(r"(?<=[.?!]) \.(?!\S)|^[.,:] ", "", spoken)
        spoken = re.sub(r" ([,.?!:])(?![.\w])", r"\1", spoken)
    return spoken if has_words(spoken) else ""


def describes_sound(text: str) -> bool:
    """Whether these few words are a sound or a manner of speaking, and so are nobody's name."""
    words = plain_words(text)
    manner = r"\w{4,}ing|\w{6,}ly|softly|loudly|quietly|sadly|angrily|in|on|over|to"
    return any(_SOUND.fullmatch(word) or re.fullmatch(manner, word) for word in words)


def _is_unspoken(enclosed: str, directed: bool, in_sentence: bool) -> bool:
    words = plain_words(_INNER.sub(" ", enclosed[1:-1]) + enclosed[-1]) or plain_words(enclosed)
    if not words:
        return False
    closed = enclosed[-1] in ")]）】"
    if closed and enclosed[0] in "[【":
        return True
    if _names_the_laugh(words):
        return True
    if directed and closed and words[:2] in (["we", "see"], ["we", "hear"]):
        return True
    if any(map(_PERSONAL.fullmatch, plain_words(_QUOTED.sub(" ", enclosed)))):
        return False
    if _is_caption(words):
        return True
    if not directed or not closed or _REMARKING.fullmatch(words[0]):
        return False
    if enclosed.isupper() or not in_sentence:
        return not enclosed.rstrip(")）").endswith("?")
    acts = any(map(_ACTING.fullmatch, words[:2])) and not _LINKING.fullmatch(words[0])
    return acts or bool(_DIRECTING.fullmatch(words[0]))


def _names_the_laugh(words: list[str]) -> bool:
    """However long it is, this would tell the model the answer."""
    has_crowd = not {"audience", "crowd"}.isdisjoint(words)
    return words[0] in ("laughter", "applause") or (
        has_crowd and any(map(_REACTION.fullmatch, words))
    )


def _is_caption(words: list[str]) -> bool:
    """As in "scattered laughter" and "long pause", but not "no laughing matter"."""
    if len(words) > MAX_CAPTION_WORDS:
        return False
    reacts = any(map(_REACTION.fullmatch, words))
    if _REACTION.fullmatch(words[0]) or not {"laughter", "applause"}.isdisjoint(words):
        return True
    if any(map(_CLAUSE.fullmatch, words)):
        return False
    return reacts or (len(words) <= 2 and bool(_SOUND.fullmatch(words[-1])))
