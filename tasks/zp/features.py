"""What matters to a zero and not to an overt anaphor: where it and its candidates stand in the clauses."""

import torch
from torch import Tensor

from corefrl.language import CLAUSE_ENDS
from corefrl.model.batch import Batch, fingerprint
from corefrl.model.mentions import N_BUCKETS, Mentions, buckets
from corefrl.tasks.zp.syntax import N_FACTS, Parse

N_SYNTACTIC = 2 * N_FACTS + 1
N_FEATURES = N_BUCKETS + 4 + N_SYNTACTIC


def zero_features(batch: Batch, zeros: Mentions, mentions: Mentions, candidates: Tensor) -> Tensor:
    """[n_zeros, n_candidates, N_FEATURES]"""
    return torch.cat([each(batch, zeros, mentions, candidates) for each in (_clauses, _syntax)], dim=2)


def _clauses(batch: Batch, zeros: Mentions, mentions: Mentions, candidates: Tensor) -> Tensor:
    """Clauses are told by their punctuation."""
    # For each place, as `Places` numbers them: whether a stop follows, and whether a clause begins.
    stops, begins = [], []
    for document in batch.documents:
        is_end, starts = [word in CLAUSE_ENDS for word in document.words], set(document.boundaries[:-1])
        stops += [*is_end, True]
        begins += [after_end or i in starts for i, after_end in enumerate([True, *is_end])]
    is_stop, opens = batch.tensor(stops).bool(), batch.tensor(begins).bool()
    clause = opens.cumsum(0)

    start, end = (mentions.spans + mentions.document[:, None])[candidates].unbind(2)
    position = (zeros.spans[:, 0] + zeros.document)[:, None].expand_as(start)
    facts = [opens[start], opens[end] | is_stop[end], opens[position], is_stop[position]]
    return torch.cat([buckets(clause[position] - clause[start]), torch.stack(facts, dim=2)], dim=2)


def _syntax(batch: Batch, zeros: Mentions, mentions: Mentions, candidates: Tensor) -> Tensor:
    """Of the zero, of the candidate, and whether they are sisters. All 0 where there is no parse."""
    parses = {i: Parse(each) for i, each in enumerate(batch.documents) if each.constituents}
    if not parses:
        return candidates.new_zeros(*candidates.shape, N_SYNTACTIC)

    def describe(these: Mentions) -> Tensor:
        """[n, N_FACTS + 1] the facts, and a number for the parent."""
        located = zip(these.document.tolist(), batch.local(these.spans, these.document), strict=True)
        nodes = (parses[i].node(span) if i in parses else ([False] * N_FACTS, None) for i, span in located)
        rows = ([*facts, fingerprint(str(parent or ""))] for facts, parent in nodes)
        return batch.tensor(rows).view(-1, N_FACTS + 1)

    candidate = describe(mentions)[candidates]
    zero = describe(zeros)[:, None].expand_as(candidate)
    sisters = (zero[..., -1:] == candidate[..., -1:]) & (zero[..., -1:] > 0)
    return torch.cat([zero[..., :-1], candidate[..., :-1], sisters], dim=2)
