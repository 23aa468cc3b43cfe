"""What a user may choose about transcription. Importing this loads no model library."""

from funny.core.errors import BadInput
from funny.core.records import Request

# A visitor names a size and never a repository, which could be of any size or content.
WHISPER_SIZES = {
    size: f"openai/whisper-{size}" for size in ("tiny", "base", "small", "medium", "large-v3-turbo")
}
GPU_SIZE = "large-v3-turbo"

# Those that every size knows.
_LANGUAGES = (
    "af=Afrikaans, sq=Albanian, am=Amharic, ar=Arabic, hy=Armenian, as=Assamese, az=Azerbaijani, "
    "ba=Bashkir, eu=Basque, be=Belarusian, bn=Bengali, bs=Bosnian, br=Breton, bg=Bulgarian, "
    "ca=Catalan, zh=Chinese, hr=Croatian, cs=Czech, da=Danish, nl=Dutch, en=English, et=Estonian, "
    "fo=Faroese, fi=Finnish, fr=French, gl=Galician, ka=Georgian, de=German, el=Greek, "
    "gu=Gujarati, ht=Haitian Creole, ha=Hausa, haw=Hawaiian, he=Hebrew, hi=Hindi, hu=Hungarian, "
    "is=Icelandic, id=Indonesian, it=Italian, ja=Japanese, jw=Javanese, kn=Kannada, kk=Kazakh, "
    "km=Khmer, ko=Korean, lo=Lao, la=Latin, lv=Latvian, ln=Lingala, lt=Lithuanian, "
    "lb=Luxembourgish, mk=Macedonian, mg=Malagasy, ms=Malay, ml=Malayalam, mt=Maltese, mi=Maori, "
    "mr=Marathi, mn=Mongolian, my=Myanmar, ne=Nepali, no=Norwegian, nn=Nynorsk, oc=Occitan, "
    "ps=Pashto, fa=Persian, pl=Polish, pt=Portuguese, pa=Punjabi, ro=Romanian, ru=Russian, "
    "sa=Sanskrit, sr=Serbian, sn=Shona, sd=Sindhi, si=Sinhala, sk=Slovak, sl=Slovenian, "
    "so=Somali, es=Spanish, su=Sundanese, sw=Swahili, sv=Swedish, tl=Tagalog, tg=Tajik, ta=Tamil, "
    "tt=Tatar, te=Telugu, th=Thai, bo=Tibetan, tr=Turkish, tk=Turkmen, uk=Ukrainian, ur=Urdu, "
    "uz=Uzbek, vi=Vietnamese, cy=Welsh, yi=Yiddish, yo=Yoruba"
)
LANGUAGES: dict[str, str] = dict(entry.split("=") for entry in _LANGUAGES.split(", "))  # by code


def language_code(language: str | None) -> str | None:
    """For a code such as "de", or a name such as "German"."""
    if not language:
        return None
    for code, name in LANGUAGES.items():
        if language.lower() in (code, name.lower()):
            return code
    raise BadInput(f"Whisper knows no language “{language[:40]}”; give a code such as en or de.")


def check(request: Request) -> None:
    language_code(request.language)
    if request.whisper and request.whisper not in WHISPER_SIZES:
        sizes = ", ".join(WHISPER_SIZES)
        raise BadInput(f"Whisper has no size “{request.whisper[:40]}”; choose one of {sizes}.")
