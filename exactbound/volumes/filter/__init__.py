"""The compiled filter: it discards subsets that provably cannot set a record, and reports the rest.

`docs/search.md` proves each rule. Nothing in this package decides a value.
"""
