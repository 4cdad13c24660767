"""Which language a text is in. English is the answer whenever the evidence is thin."""

from __future__ import annotations

import re
from functools import cache
from typing import Any


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = _words(
    "the and of to is are that with for this not shall be by from which it has have was were must should "
    "its their or on at will can does uses needs requires supports replaces replaced depends runs owns"
)
_ONLY_ENGLISH = _ENGLISH - _words("of to is are for be by was on at will has have can or it")
# Frequent words that are not English. They decide sentences too short for statistics.
_TELLTALES = {
    "fr": _words(
        "le la les des du de une un est sont et dans pour que qui sur avec pas ne au aux cette ce doit par "
        "chez utilise dépend nécessite remplace l d"
    ),
    "de": _words(
        "der die das den dem des und ist sind nicht ein eine einen mit von für auf wird werden zu im muss "
        "bei benötigt verwendet nutzt ersetzt erfordert"
    ),
    "es": _words(
        "el la los las de del una un es y en que por para con se debe está usa utiliza requiere depende necesita"
    ),
    "it": _words("il lo la gli le di del della una un è sono che per con non nel deve usa richiede dipende"),
    "pt": _words("os da dos das de uma um é são não que para com em deve usa utiliza requer depende"),
    "nl": _words("de het een en van niet zijn voor op met wordt dat moet gebruikt vereist"),
}
_ANY_TELLTALE = frozenset[str]().union(*_TELLTALES.values())
_COMMON = _words(
    "en fr de es it pt nl sv da no fi pl cs sk sl hr ro hu et lv lt tr id vi ca ga mt sw tl "
    "ru uk bg sr el he ar fa ur hi bn ta te mr gu kn ml pa th ka hy am km my zh ja ko"
)
_WORD = re.compile(r"(?<![\w./@-])[^\W\d_]+(?![\w/@-]|\.\w)")
_PARTICLES = re.compile(r"\b([A-Z]\w+) (?:(?:de|del|la|las|los|du|da|di|dos|van|von|der|den) ){1,2}(?=[A-Z])")
_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
_HANGUL = re.compile("[\uac00-\ud7af]")
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff]+")
_SAMPLE = 6000


def detect_language(text: str) -> str:
    """The text's ISO 639-1 code."""
    sample = _sample(text)
    if not sample.isascii() and (language := _by_script(sample)):
        return language
    sample = sample.lower() if sample.isupper() and not sample.isascii() else sample
    # The particles in names such as "Ana de la Cruz" are not evidence.
    words = _WORD.findall(_PARTICLES.sub(r"\1 ", sample))
    # Capitalised words are mostly names, which say nothing about the language around them.
    plain = [word for word in words if word.islower()]
    english = sum(word in _ONLY_ENGLISH for word in plain)
    if not plain or english * 16 >= len(words):
        return "en"
    telling = [word for word in plain if word in _ANY_TELLTALE]
    if len(plain) >= 3 and words[0].istitle() and words[0].lower() in _ANY_TELLTALE:
        telling.append(words[0].lower())
    accented = sum(not word.isascii() for word in plain)
    if len(telling) + accented <= sum(word in _ENGLISH for word in plain) and english:
        return "en"
    if all(word in _ANY_TELLTALE and len(word) < 4 for word in plain) and len(set(plain)) * 8 < len(words):
        return "en"
    if not telling and not accented and len(plain) < 4:
        return "en"
    return _by_statistics(sample, plain, telling, accented)


def _by_statistics(sample: str, plain: list[str], telling: list[str], accented: int) -> str:
    likelihood = dict(_identifier().rank(sample))
    best = max(likelihood, key=likelihood.__getitem__)
    support = {code: sum(word in known for word in telling) for code, known in _TELLTALES.items()}
    favourite = max(support, key=lambda code: (support[code], likelihood[code]))
    if likelihood[best] > 0.8 and len(set(plain)) >= 3:
        of_words = _identifier().classify(" ".join(plain))[0]
        has_evidence = accented or (support.get(best, of_words == best))
        return str(best) if of_words != "en" and has_evidence else "en"
    # English borrows telltales ("de facto"), so the other words must be scarce or look foreign.
    others = [word for word in plain if word not in _TELLTALES[favourite]]
    is_foreign = not others or _identifier().classify(" ".join(plain))[0] != "en"
    is_telling = support[favourite] * 4 >= len(plain) and (len(others) > 1 or any(len(w) > 2 for w in plain))
    if is_telling and is_foreign and likelihood[favourite] > likelihood["en"]:
        return favourite
    return str(best) if accented and likelihood[best] > 0.5 and len(plain) > 1 else "en"


def _sample(text: str) -> str:
    if len(text) <= _SAMPLE:
        return text
    step = len(text) // 12
    return " ".join(text[at : at + _SAMPLE // 12] for at in range(0, 12 * step, step))


def _by_script(sample: str) -> str | None:
    latin = len(re.findall("[A-Za-z]+", sample))
    han, kana, hangul = (len(script.findall(sample)) for script in (_HAN, _KANA, _HANGUL))
    english = sum(word in _ENGLISH for word in sample.split())
    # An English sentence may be about things with Chinese names; Chinese prose has its own punctuation.
    has_prose = bool(re.search("[。，！？：]|다\\.", sample)) or not re.search(r"(?:^| )[a-z]{3,} ", sample)
    if han + kana + hangul > max(latin / 2, english * 8) and (
        has_prose or han + kana + hangul > 8 * latin or hangul > 3 * latin
    ):
        return "ko" if hangul > han + kana else "ja" if kana * 10 > han else "zh"
    other = _OTHER_SCRIPT.findall(sample)
    if sum(len(word) > 1 for word in other) > max(latin / 3, english * 3) and (has_prose or len(other) > 2 * latin):
        return str(_identifier().classify(" ".join(other))[0])
    return None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(sorted(_COMMON))
    return identifier
