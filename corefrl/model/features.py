"""The papers' features of a pair: distance, string match and speaker."""

import torch
from torch import Tensor

from corefrl.language import Kind
from corefrl.model.mentions import N_BUCKETS, Mentions, buckets

N_FEATURES = 3 * N_BUCKETS + 14  # and one for each layer of the encoder
N_AGREEMENTS = 9 * len(Kind) ** 2


def pair_features(anaphors: Mentions, mentions: Mentions, candidates: Tensor, between: Tensor) -> Tensor:
    """[n_anaphors, n_candidates, N_FEATURES + n_layers]. `between` counts the mentions between the two."""
    m, c = anaphors, mentions
    start, end = m.spans[:, None].unbind(2)
    candidate_start, candidate_end = c.spans[candidates].unbind(2)
    speaker, candidate_speaker = m.speaker[:, None], c.speaker[candidates]
    terms, candidate_terms = m.terms[:, None], c.terms[candidates]  # [n_anaphors, 1 or n_candidates, N_TERMS]
    shared = ((terms[..., None] == candidate_terms[:, :, None]).any(3) & (terms > 0)).sum(2)
    lexical = (m.kind[:, None] < Kind.ME) & (c.kind[candidates] < Kind.ME)

    facts = [
        m.text[:, None] == c.text[candidates],
        (m.text[:, None] == c.text[candidates]) & lexical,
        (m.head[:, None] == c.head[candidates]) & lexical,
        shared / (terms > 0).sum(2).clamp(min=1) * lexical,
        shared / (candidate_terms > 0).sum(2).clamp(min=1) * lexical,
        (m.head[:, None, None] == candidate_terms).any(2) & (m.head[:, None] > 0) & lexical,
        (c.head[candidates, None] == terms).any(2) & (c.head[candidates] > 0) & lexical,
        candidate_start == start,
        candidate_end == end,
        candidate_end > start,
        (speaker == candidate_speaker) & (speaker > 0),
        (m.quotation[:, None] == c.quotation[candidates]) & (m.quotation[:, None] > 0),
        _names(c.text[candidates], candidate_terms, speaker),
        _names(m.text[:, None], terms, candidate_speaker),
    ]
    similarity = torch.einsum("mlw,clw->mcl", m.meaning, c.meaning)
    return torch.cat(
        [
            buckets(m.sentence[:, None] - c.sentence[candidates]),
            buckets(between),
            buckets(start - candidate_end),
            torch.stack([fact.float() for fact in facts], dim=2),
            similarity.take_along_dim(candidates[..., None], dim=1),
        ],
        dim=2,
    )


def agreement(anaphors: Mentions, mentions: Mentions, candidates: Tensor) -> Tensor:
    """[n_anaphors, n_candidates] a code for the two kinds and for who says each."""
    speaker, other_speaker = anaphors.speaker[:, None], mentions.speaker[candidates]
    quotation, other_quotation = anaphors.quotation[:, None], mentions.quotation[candidates]
    # The speaker is unknown, the same, or another.
    unquoted = ((speaker > 0) & (other_speaker > 0)) * (1 + (speaker != other_speaker))
    one_quoted = 3 + (quotation > 0)
    # In a dialogue, every other quotation is the same voice.
    both_quoted = 5 + (quotation - other_quotation).clamp(0, 3)
    n_quoted = (quotation > 0).long() + (other_quotation > 0)
    voices = torch.where(n_quoted == 0, unquoted, torch.where(n_quoted == 1, one_quoted, both_quoted))
    return (voices * len(Kind) + anaphors.kind[:, None]) * len(Kind) + mentions.kind[candidates]


def _names(text: Tensor, terms: Tensor, speaker: Tensor) -> Tensor:
    return (speaker > 0) & ((text == speaker) | (terms == speaker[..., None]).any(2))
