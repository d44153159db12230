"""The two ways in which the checker says no."""


class Malformed(Exception):
    """The file is not a certificate."""


class Rejected(Exception):
    """The evidence does not prove the claim, which may still be true."""


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)
