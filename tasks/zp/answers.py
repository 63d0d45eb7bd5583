"""From the detector's and the policy's odds to answers, with two biases that are set on dev data.

End to end, a zero is resolved if the detector takes it for anaphoric and the policy accepts a candidate.
Until one is accepted there is no history, so a bias on corefer can be added afterwards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from corefrl.document import Span
from corefrl.tasks.calibration import fit_scaling, scale
from corefrl.tasks.links import Link
from corefrl.tasks.zp.gaps import gold_places
from corefrl.tasks.zp.policy import Decisions

PLAUSIBLE = -2.0  # no bias makes a zero of a place whose logits are lower
# Of equally good pairs, the first is taken.
BIASES = torch.cartesian_prod(
    torch.tensor([0, 0.5, -0.5, 1, -1, 1.5, 2]), torch.tensor([0, 1, -1, 2, -2, 3, 5.0])
)


class Evidence(NamedTuple):
    """Dev data's decisions. Each tensor's first axis is n_zeros."""

    logits: Tensor  # [n_zeros, 2] the detector's
    odds: Tensor  # of the best candidate
    gold: Tensor  # [n_zeros, 2] whether the key has a zero here, and an anaphoric one
    right: Tensor  # whether the best candidate is


def detected(logits: Tensor, bias: Tensor) -> Tensor:
    """[n_places, 2] whether the detector takes each place for a zero, and for an anaphoric one."""
    anaphoric = logits[:, 1] + bias[0] > 0
    return torch.stack([anaphoric | (logits[:, 0] > 0), anaphoric], dim=1)


def links(decisions: Decisions, bias: Tensor | None, scaling: Tensor) -> list[list[Link]]:
    """Each document's zeros, as links from empty spans. With no `bias`, every zero is taken as anaphoric."""
    places, (spans, odds) = decisions.reading.places, decisions.answers()
    logits = places.logits[decisions.chosen]
    if bias is None:
        logits, bias = torch.full_like(logits, torch.inf), torch.full((2,), torch.finfo().max)
        is_zero = torch.ones_like(odds, dtype=torch.bool)
    else:
        is_zero = detected(logits, bias)[:, 0] & places.marked[decisions.chosen]
    resolved = _resolved(logits, odds, bias)
    scores = scale(scaling, _confidence(logits, odds, resolved), resolved)

    by_document: list[list[Link]] = [[] for _ in decisions.batch.documents]
    rows = zip(decisions.places(), spans, scores, is_zero.tolist(), resolved.tolist(), strict=True)
    for (document, position), span, score, found, linked in rows:
        if found:
            by_document[document].append(
                Link(Span(position, position), span if linked else None, score, True)
            )
    return by_document


def evidence(decisions: Decisions) -> Evidence:
    batch, (spans, odds) = decisions.batch, decisions.answers()
    right = {
        ((i, gap.position), span)
        for i, each in enumerate(batch.documents)
        for gap in each.gaps
        for span in gap.antecedents
    }
    is_right = batch.tensor(each in right for each in zip(decisions.places(), spans, strict=True))
    logits, gold = decisions.reading.places.logits[decisions.chosen], gold_places(batch)[decisions.chosen]
    return Evidence(logits.cpu(), odds.cpu(), gold.cpu(), is_right.bool().cpu())


def fit(batches: Sequence[Evidence]) -> tuple[Tensor, Tensor]:
    """The biases with the best F end to end, and the scaling of the scores under them."""
    logits, odds, gold, right = map(torch.cat, zip(*batches, strict=True))

    def f1(bias: Tensor) -> float:
        resolved = _resolved(logits, odds, bias)
        return float(2 * (resolved & right).sum() / (resolved.sum() + gold[:, 1].sum()))

    bias = max(BIASES, key=f1)
    resolved, is_zero = _resolved(logits, odds, bias), detected(logits, bias)[:, 0]
    right = torch.where(resolved, right, gold[:, 0] & ~gold[:, 1])
    return bias, fit_scaling(_confidence(logits, odds, resolved)[is_zero], resolved[is_zero], right[is_zero])


def _resolved(logits: Tensor, odds: Tensor, bias: Tensor) -> Tensor:
    return detected(logits, bias)[:, 1] & (odds + bias[1] > 0)


def _confidence(logits: Tensor, odds: Tensor, resolved: Tensor) -> Tensor:
    """The log-odds of a zero with this antecedent or, if it is left unresolved, of a zero with none."""
    zero, anaphoric = logits.sigmoid().unbind(1)
    linked = anaphoric * odds.sigmoid()
    return torch.where(resolved, linked, zero - linked).logit(eps=1e-4)
