"""Exact k-nearest-neighbour classification and its cross-validation.

Start with `plain.py`, which is the whole algorithm on one page:

1. Measure the distance from the query to every training row.
2. Keep the k nearest rows. Rows at equal distance rank by lower index.
3. Predict the most frequent label among them. Equal votes go to the smaller label.

The functions here give the same answers faster, and check their input. Step 1 is in `distances.py`,
`distance_methods.py` and `shortlist.py`, step 2 in `search.py` and `selection.py`, and step 3 in `voting.py`.
`validation.py` compares values of k.
"""

from hingelab.knn import plain
from hingelab.knn.distances import l1_distances, l2_distances
from hingelab.knn.search import neighbours
from hingelab.knn.validation import cross_validate, cross_validate_distances, make_folds
from hingelab.knn.voting import predict, vote
from hingelab.metrics import accuracy

__all__ = [
    "accuracy",
    "cross_validate",
    "cross_validate_distances",
    "l1_distances",
    "l2_distances",
    "make_folds",
    "neighbours",
    "plain",
    "predict",
    "vote",
]
