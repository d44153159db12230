"""Matrices of integers, held in whichever form makes time and memory follow their content."""

from exactbound.matrix.base import IntegerMatrix, SparseRow
from exactbound.matrix.building import integer_matrix, scaled_matrix, sparse_matrix

__all__ = ["IntegerMatrix", "SparseRow", "integer_matrix", "scaled_matrix", "sparse_matrix"]
