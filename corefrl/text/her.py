"""Whether "her" is an object or a possessive, told without a parser."""

import re

# After "her": words that cannot begin the rest of a noun phrase.
FUNCTION_WORD = re.compile(
    r"a|an|the|this|that|these|those|my|your|his|her|its|our|their|some|any|all|both|no|not|another|enough|"
    r"i|you|he|she|it|we|they|him|them|(some|any|every|no)(thing|one|body|where)|\w+sel(f|ves)|"
    r"and|or|but|nor|so|yet|if|as|than|because|though|although|while|until|till|unless|since|once|whether|"
    r"who|whom|which|what|when|where|why|how|about|above|across|after|against|along|among|around|at|before|"
    r"behind|below|beside|between|by|down|during|for|from|in|inside|into|like|near|of|off|on|onto|out|outside|"
    r"over|through|to|towards?|under|up|upon|with|within|without|again|ago|alone|already|also|always|anyway|"
    r"apart|aside|away|either|ever|forward|here|instead|just|never|now|often|soon|there|then|today|together|"
    r"tomorrow|tonight|too|twice|upstairs|downstairs|yesterday|am|is|are|was|were|be|been|has|have|had|do|does|"
    r"did|would|could|should"
)
ADVERB = re.compile(
    r"(?!(family|reply|ally|belly|lily|supply|jelly|folly|assembly)$)\w+ly|later|more|well|much|best|first"
)
LETS = re.compile(r"lets?|letting|bade|bid")
MAKES = re.compile(
    r"ma(ke|kes|de|king)|help(s|ed|ing)?|s(ee|ees|aw|een)|hear[sd]?|watch(es|ed)?|f(ound|ind)|ke(pt|ep)|left"
)
COMPLEMENT = re.compile(
    r"\w{3,}ing|go|come|leave|cry|laugh|feel|think|say|get|find|look|carry|sing|want|understand|take|make|see|"
    r"know|stay|wait|sit|stop|fall|win|write|happy|sad|angry|safe|warm|busy|dead|asleep|famous"
)
MOVES = re.compile(
    r"(call|text|walk|pull|push|follow|welcome?|want|kiss)(s|es|ed|ing)?|bring|brought|took|take|drove|drive|"
    r"sen[dt]|pa(y|id)|carr(y|ied)|ring|rang"
)
GIVES = re.compile(
    r"g(ive|ives|ave|iven|iving)|(ask|offer|hand|show|wish)(s|es|ed|ing)?|tells?|told|sen[dt]s?|lent|bought"
)
GIFT = re.compile(
    r"flowers|questions|money|advice|permission|time|something|stories|directions|letters|help|luck|\d+|two|three"
)
TIME = re.compile(
    r"(last|next|every) "
    r"(\w*day|night|week|weekend|month|year|time|morning|evening|spring|summer|autumn|winter)\b"
)
NEXT_WORDS = re.compile(r"\s+[\"“‘']?(\w[\w-]*)(?:\s+(\w+))?")


def is_possessive(text: str, start: int, end: int) -> bool:
    """Whether the "her" at these offsets opens a noun phrase, by the words on either side."""
    following = NEXT_WORDS.match(text, end)
    if not following or FUNCTION_WORD.fullmatch(first := following[1].lower()):
        return False
    second = (following[2] or "").lower()
    previous = "".join(text[max(0, start - 30) : start].lower().split()[-1:])
    ends_phrase = not second or FUNCTION_WORD.fullmatch(second)
    if LETS.fullmatch(previous):  # "let her go", but "let her sister go"
        return first.endswith("s") or bool(COMPLEMENT.fullmatch(second))
    if MAKES.fullmatch(previous) and COMPLEMENT.fullmatch(first):  # "made her laugh"
        return False
    if GIVES.fullmatch(previous) and (GIFT.fullmatch(first) or following[1].istitle()):  # "gave her flowers"
        return False
    if first in ("back", "home"):  # "drove her home", but "sold her home"
        return not MOVES.fullmatch(previous)
    if TIME.match(f"{first} {second}"):  # "met her last week", but "on her last day"
        return bool(FUNCTION_WORD.fullmatch(previous))
    return not (ADVERB.fullmatch(first) and ends_phrase)  # "thanked her warmly", but "her lovely garden"
