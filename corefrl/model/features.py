"""The papers' features of a pair: distance, string match and speaker."""

import torch
from torch import Tensor

from corefrl.language import Kind
from corefrl.model.mentions import N_BUCKETS, Mentions, buckets

N_FEATURES = 3 * N_BUCKETS + 12  # and one for each layer of the encoder
N_AGREEMENTS = 3 * len(Kind) ** 2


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
            similarity.take_along_dim(candidates[..., None], dim=1) * 2,
        ],
        dim=2,
    )


def agreement(anaphors: Mentions, mentions: Mentions, candidates: Tensor) -> Tensor:
    """[n_anaphors, n_candidates] a code for the two kinds, and for unknown, same or other speaker."""
    speaker, candidate_speaker = anaphors.speaker[:, None], mentions.speaker[candidates]
    speakers = ((speaker > 0) & (candidate_speaker > 0)) * (1 + (speaker != candidate_speaker))
    return (speakers * len(Kind) + anaphors.kind[:, None]) * len(Kind) + mentions.kind[candidates]


def _names(text: Tensor, terms: Tensor, speaker: Tensor) -> Tensor:
    return (speaker > 0) & ((text == speaker) | (terms == speaker[..., None]).any(2))
