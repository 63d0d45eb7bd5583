"""What can be told of an English or Chinese mention from its words alone, with no parser."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import Literal

Lang = Literal["en", "zh"]


class Kind(IntEnum):
    ZERO = 0
    NAME = auto()
    DEFINITE = auto()
    INDEFINITE = auto()
    OTHER = auto()
    ME = auto()
    WE = auto()
    YOU = auto()
    HE = auto()
    SHE = auto()
    IT = auto()
    THEY = auto()
    THIS = auto()

    @property
    def mention_class(self) -> str:
        """The class by which errors are reported."""
        if self >= Kind.ME:
            return "pronoun"
        return {Kind.ZERO: "zero", Kind.NAME: "name"}.get(self, "nominal")


PRONOUNS = {
    word: kind
    for kind, words in {
        Kind.ME: "i me my mine myself 我 俺 我的 我自己",
        Kind.WE: "we us our ours ourselves 's 我们 咱们 咱 我們 咱們 我们的",
        Kind.YOU: "you your yours yourself yourselves thou thee thy 你 您 妳 你们 你們 你的 你自己",
        Kind.HE: "he him his himself 他 他的 他自己",
        Kind.SHE: "she her hers herself 她 她的 她自己",
        Kind.IT: "it its itself 它 牠 它的",
        Kind.THEY: "they them their theirs themselves 他们 她们 它们 他們 她們 它們",
        Kind.THIS: "this that these those 这 那 這 这个 那个 這個 那個 这些 那些 這些 自己 其",
    }.items()
    for word in words.split()
}
HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
TERM = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
DEFINITE = re.compile(r"the|this|that|these|those|my|your|his|her|its|our|their|[这這那该該此]")
INDEFINITE = re.compile(r"an?|some|any|another|many|several|no|each|every|[一两兩几幾某]")
POSSESSIVE = re.compile(r"['’]s?")
AFTER_HEAD = re.compile(
    r"[,(:;—–]|of|in|on|at|to|for|from|with|by|about|who|whom|whose|which|that|where|when"
)
CLAUSE_ENDS = set("，。？！；：“「,.?!;:")
# Surnames that seldom begin another word, and those that often do, in simplified and traditional characters.
SURNAMES = (
    "李王张張刘劉陈陳杨楊赵趙吴吳徐孙孫朱胡郭罗羅郑鄭梁宋唐韩韓冯馮邓鄧曹彭肖萧蕭袁潘蒋蔣蔡杜魏"
    "吕呂丁沈姚卢盧姜崔谭譚汪廖贾賈韦韋邹鄒孟秦邱侯邵尹薛闫阎閻郝龚龔贺賀顾顧陆陸苏蘇"
)
WORDY_SURNAMES = (
    "周黄黃林何高马馬谢謝许許曾田董于余叶葉程任钟鍾范金石夏付傅方白熊江段雷龙龍史陶黎毛万萬钱錢"
    "严嚴武戴莫孔向汤湯温溫乔喬"
)
CHINESE_NAME = re.compile(
    rf"(?!.*[的子们們])([老小阿][{SURNAMES}{WORDY_SURNAMES}]|[{SURNAMES}][{HAN}]{{1,2}}|[{WORDY_SURNAMES}][{HAN}]{{2}}"
    rf"|[{HAN}]{{1,5}}·[{HAN}]{{1,6}})"
)
LONGEST_QUOTATION = 250  # words, after which a quotation mark is taken to have been left open


def detect(words: Iterable[str]) -> Lang:
    """Chinese if most words with a letter in them have a Chinese one."""
    chinese = [bool(re.search(f"[{HAN}]", word)) for word in words if TERM.search(word)]
    return "zh" if 2 * sum(chinese) > len(chinese) else "en"


def join(words: Sequence[str]) -> str:
    return re.sub(f" (?=[{HAN}])|(?<=[{HAN}]) ", "", " ".join(words))


def quotations(words: Iterable[str]) -> Iterator[int]:
    """For each word, the number of the quotation that it is in, from 1; or 0."""
    number = left = 0
    for word in words:
        if word in ("“", "``", "「") or (word == '"' and not left):
            number, left = number + 1, LONGEST_QUOTATION
        elif word in ("”", "''", "」", '"'):
            left = 0
        yield number if left else 0
        left = max(left - 1, 0)


def terms(words: Sequence[str]) -> list[str]:
    """Lower-case words and single Chinese characters: the same however Chinese is segmented."""
    return TERM.findall(" ".join(word for word in words if not POSSESSIVE.fullmatch(word)).lower())


def content_terms(words: Sequence[str]) -> list[str]:
    """The terms, less determiners and prepositions."""
    return [
        term
        for term in terms(words)
        if not (DEFINITE.fullmatch(term) or INDEFINITE.fullmatch(term) or AFTER_HEAD.fullmatch(term))
    ]


def core(words: Sequence[str]) -> Sequence[str]:
    """The mention up to its head: the words before any post-modifier or closing possessive."""
    end = next((i for i in range(1, len(words)) if AFTER_HEAD.fullmatch(words[i])), len(words))
    return words[: end - 1] if end > 1 and POSSESSIVE.fullmatch(words[end - 1]) else words[:end]


def kind(words: Sequence[str]) -> Kind:
    """Names are told by their capitals or, in Chinese, by a common surname."""
    if not words:
        return Kind.ZERO
    text = "".join(words)
    if text != "US" and text.lower() in PRONOUNS and (len(words) == 1 or not text.isascii()):
        return PRONOUNS[text.lower()]
    if core(words)[-1][:1].isupper() or CHINESE_NAME.fullmatch(text):
        return Kind.NAME
    first = "".join(terms(words[:1])[:1])
    if DEFINITE.fullmatch(first):
        return Kind.DEFINITE
    return Kind.INDEFINITE if INDEFINITE.fullmatch(first) else Kind.OTHER
