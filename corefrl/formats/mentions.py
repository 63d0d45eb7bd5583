"""A record's mentions in the form that matching needs: words, empty nodes, a head and a zero's parents."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import accumulate

from corefrl.document import Span
from corefrl.formats import records
from corefrl.formats.phrases import head_of
from corefrl.formats.records import Record, entities
from corefrl.metrics.matching import Mention, Mentions, Node

# Ranks of the empty nodes between two words: 7.1 ends a sentence before 0.1 opens the next.
_AFTER_WORD, _BEFORE_SENTENCE = -(2**41), -(2**40)


def with_empty_nodes(record: Record) -> dict[str, Mentions]:
    """CoNLL-U's clusters, to be matched with other CoNLL-U. An empty node is known by its id."""
    sentence_starts = [0, *accumulate(map(len, record.sentences))]
    empty = record.empty_nodes

    def node_at(index: int) -> Node:
        id = record.rows[index].id
        rank = 0 if isinstance(id, int) else min(id[2], 2**39) + (_AFTER_WORD if id[0] else _BEFORE_SENTENCE)
        return record.position(index), rank

    def convert(mention: records.Mention) -> Mention:
        index = _head(mention)
        head, row = node_at(index), record.rows[index]
        inside = [
            i
            for start, end in mention.pieces
            for i in empty[bisect_left(empty, start) : bisect_left(empty, end)]
        ]
        converted = Mention(record.word_spans(mention), tuple(map(node_at, inside)), head)
        if row.is_word or row.deps == "_":
            return converted
        start = sentence_starts[bisect_right(sentence_starts, max(head[0] - bool(row.id[0]), 0)) - 1]
        arcs = (arc.partition(":") for arc in row.deps.split("|"))
        return converted._replace(dependencies=frozenset(((start, to), relation) for to, _, relation in arcs))

    return {label: list(map(convert, cluster)) for label, cluster in record.clusters.items() if cluster}


def by_position(record: Record) -> dict[str, Mentions]:
    """Any format's clusters: a mention is its words, and a zero is its position and its rank there."""
    ranks: Counter[int] = Counter()

    def zero(position: int) -> Mention:
        ranks[position] += 1
        node = position, _AFTER_WORD + ranks[position]
        return Mention((), (node,), node)

    def overt(runs: tuple[Span, ...], head: int | None = None) -> Mention:
        words = Mention(runs, (), (runs[0].start, 0))
        return words._replace(head=(head, 0)) if head is not None and words.holds((head, 0)) else words

    if record.gaps:
        gaps = [zero(gap.position) for gap in record.gaps]
        return {
            str(label): [*(overt((span,)) for span in spans), *(gaps[gap] for gap in own)]
            for label, (spans, own) in enumerate(entities(record.document()))
        }
    zeros = {node: zero(record.position(node)) for node in dict.fromkeys(node for node, _ in record.zeros())}
    return {
        label: [
            overt(runs, record.position(_head(m)))
            if (runs := record.word_spans(m))
            else zeros[m.pieces[0].start]
            for m in cluster
        ]
        for label, cluster in record.clusters.items()
        if cluster
    }


def with_key_heads(response: list[Mentions], key: list[Mentions], tree: Record) -> list[Mentions]:
    """For a response whose format has no heads: the key's for the same words, or else one from its tree."""
    words = [row for row in tree.rows if row.is_word]
    heads = {mention.runs: mention.head for cluster in key for mention in cluster}

    def head(mention: Mention) -> Node:
        if mention.is_zero:
            return mention.head
        start, end = mention.runs[0]
        return heads.get(mention.runs) or (start + head_of(words[start:end]), 0)

    return [[mention._replace(head=head(mention)) for mention in cluster] for cluster in response]


def _head(mention: records.Mention) -> int:
    """As in the CorefUD scorer, a mention that names no head has its first node."""
    return mention.pieces[0].start if mention.head is None else mention.head
